#include "verify/inputs/case_set.h"

// The last case of most recipes is invalid.
namespace opcompat::inputs {
namespace {

Input EdgeData(Shape shape) { return Data(std::move(shape), Fill::kEdges); }

void AddJoiningRecipes(Recipes& recipes) {
  recipes["ConcatV2"] = [](CaseSet& cases) {
    cases.Add({EdgeData({2, 19}), EdgeData({1, 19}), Scalar(0)});
    cases.Add({Data({2, 1, 2}), Data({2, 0, 2}), Data({2, 3, 2}), Scalar(-2)});
    cases.Add({Data({2, 3}), Data({2, 2}), Scalar(0)});
  };
  recipes["Pack"] = [](CaseSet& cases) {
    cases.Add({EdgeData({19}), EdgeData({19})});
    cases.Add({Data({2, 3}), Data({2, 3}), Data({2, 3})}, {{"axis", -1}});
    cases.Add({Data({})});
    cases.Add({Data({0}), Data({0})});
    cases.Add({Data({2}), Data({3})});
  };
  recipes["Unpack"] = [](CaseSet& cases) {
    cases.Add({EdgeData({2, 19})}, {{"num", 2}});
    cases.Add({Data({3, 3})}, {{"num", 3}});
    cases.Add({Data({2, 3, 2})}, {{"num", 3}, {"axis", -2}});
    cases.Add({Data({2, 0})}, {{"num", 2}});
    cases.Add({Data({2, 3})}, {{"num", 4}});
  };
  recipes["Split"] = [](CaseSet& cases) {
    cases.Add({Scalar(0), EdgeData({4, 9})}, {{"num_split", 2}});
    cases.Add({Scalar(-1), Data({2, 6})}, {{"num_split", 3}});
    cases.Add({Scalar(0), Data({5})}, {{"num_split", 2}});
  };
  recipes["SplitV"] = [](CaseSet& cases) {
    cases.Add({EdgeData({19}), Vector({2, 17}), Scalar(0)}, {{"num_split", 2}});
    cases.Add({Data({2, 5}), Vector({0, -1, 2}), Scalar(-1)}, {{"num_split", 3}});
    cases.Add({Data({5}), Vector({2, 2}), Scalar(0)}, {{"num_split", 2}});
  };
}

void StridedSliceCases(CaseSet& cases) {
  cases.Add({EdgeData({3, 19}), Vector({1, 0}), Vector({3, 19}), Vector({1, 2})});
  cases.Add({Data({6}), Vector({-100}), Vector({100}), Vector({4})});
  cases.Add({Data({6}), Vector({2}), Vector({2}), Vector({-1})}, {{"begin_mask", 1}});
  cases.Add({Data({3, 4}), Vector({-1, 1}), Vector({0, 0}), Vector({1, 1})},
            {{"end_mask", 2}, {"shrink_axis_mask", 1}});
  cases.Add({Data({2, 3, 4}), Vector({0, 0, 3}), Vector({0, 0, 0}), Vector({1, 1, -2})},
            {{"ellipsis_mask", 1}, {"new_axis_mask", 2}});
  // Any of the first five bits of any mask changes this one.
  cases.Add({Data({3, 3, 3, 3, 3}), Vector({1, 1, 1, 1, 1}), Vector({2, 2, 2, 2, 2}),
             Vector({1, 1, 1, 1, 1})});
  cases.Add({Data({4}), Vector({3}), Vector({1}), Vector({1})});
  cases.Add({Data({4}), Vector({0}), Vector({4}), Vector({0})});
}

void AddReorderingRecipes(Recipes& recipes) {
  recipes["Slice"] = [](CaseSet& cases) {
    cases.Add({EdgeData({3, 19}), Vector({1, 1}), Vector({2, 17})});
    cases.Add({Data({5}), Vector({2}), Vector({-1})});
    cases.Add({Data({2, 3}), Vector({1, 3}), Vector({1, 0})});
    cases.Add({Data({3}), Vector({2}), Vector({2})});
  };
  recipes["StridedSlice"] = StridedSliceCases;
  recipes["Transpose"] = [](CaseSet& cases) {
    cases.Add({EdgeData({3, 19}), Vector({1, 0})});
    cases.Add({Data({2, 3, 4}), Vector({2, 0, 1})});
    cases.Add({Data({0, 2}), Vector({1, 0})});
    cases.Add({Data({2, 3}), Vector({0, 0})});
  };
  recipes["ReverseV2"] = [](CaseSet& cases) {
    cases.Add({EdgeData({19}), Vector({0})});
    cases.Add({Data({2, 4, 3}), Vector({1})});
    cases.Add({Data({2, 3, 2}), Vector({0, -1})});
    cases.Add({Data({0, 2}), Vector({0})});
    cases.Add({Data({2, 3}), Vector({2})});
  };
  recipes["ReverseSequence"] = [](CaseSet& cases) {
    cases.Add({EdgeData({3, 4}), Vector({2, 4, 0})}, {{"seq_dim", 1}});
    cases.Add({Data({4, 2, 2}), Vector({3, 1})}, {{"seq_dim", 0}, {"batch_dim", 2}});
    cases.Add({Data({2, 3}), Vector({1, 4})}, {{"seq_dim", 1}});
  };
  recipes["Tile"] = [](CaseSet& cases) {
    cases.Add({EdgeData({9}), Vector({2})});
    cases.Add({Data({2, 1, 3}), Vector({2, 3, 1})});
    cases.Add({Data({2, 2}), Vector({0, 1})});
    cases.Add({Data({2}), Vector({-1})});
  };
}

void AddPaddingRecipes(Recipes& recipes) {
  SetRecipe(recipes, {"Pad", "PadV2"}, [](CaseSet& cases) {
    for (std::vector<Input>& inputs :
         std::vector<std::vector<Input>>{{EdgeData({19}), Matrix(2, {1, 2})},
                                         {Data({2, 1, 3}), Matrix(2, {0, 1, 0, 0, 2, 1})},
                                         {Data({0, 2}), Matrix(2, {1, 0, 0, 0})},
                                         {Data({2}), Matrix(2, {-1, 0})}}) {
      inputs.resize(cases.node().op->input_arg_size(), Data({}));
      cases.Add(inputs);
    }
  });
  recipes["MirrorPad"] = [](CaseSet& cases) {
    for (const char* mode : {"REFLECT", "SYMMETRIC"}) {
      cases.Add({EdgeData({19}), Matrix(2, {3, 2})}, {{"mode", mode}});
      cases.Add({Data({2, 3}), Matrix(2, {1, 0, 2, 1})}, {{"mode", mode}});
      cases.Add({Data({3}), Matrix(2, {3, 0})}, {{"mode", mode}});
    }
  };
  recipes["SpaceToBatchND"] = [](CaseSet& cases) {
    cases.Add({EdgeData({2, 3, 5, 2}), Vector({2, 3}), Matrix(2, {0, 1, 1, 0})});
    cases.Add({Data({1, 4}), Vector({2}), Matrix(2, {0, 0})});
    cases.Add({Data({1, 3}), Vector({2}), Matrix(2, {0, 0})});
  };
  recipes["BatchToSpaceND"] = [](CaseSet& cases) {
    cases.Add({EdgeData({12, 2, 1, 2}), Vector({2, 3}), Matrix(2, {0, 1, 1, 0})});
    cases.Add({Data({2, 3}), Vector({2}), Matrix(2, {0, 0})});
    cases.Add({Data({3, 3}), Vector({2}), Matrix(2, {0, 0})});
  };
  SetRecipe(recipes, {"DepthToSpace", "SpaceToDepth"}, [](CaseSet& cases) {
    cases.Add({EdgeData({2, 2, 4, 8})}, {{"block_size", 2}});
    cases.Add({Data({1, 3, 6, 9})}, {{"block_size", 3}});
    cases.Add({Data({1, 8, 2, 4})}, {{"block_size", 2}, {"data_format", "NCHW"}});
    cases.Add({Data({1, 3, 2, 3})}, {{"block_size", 2}});
  });
}

void AddIndexingRecipes(Recipes& recipes) {
  recipes["Gather"] = [](CaseSet& cases) {
    cases.Add({EdgeData({5}), Matrix(2, {1, 4, 0, 4})});
    cases.Add({Data({3, 19}), Scalar(1)});
    cases.Add({Data({3, 2}), Vector({})});
    cases.Add({Data({3}), Vector({3})});
  };
  recipes["GatherV2"] = [](CaseSet& cases) {
    cases.Add({EdgeData({4, 19}), Vector({3, 0, 3}), Scalar(0)});
    cases.Add({Data({2, 2, 3}), Matrix(1, {2, 0}), Scalar(-1)});
    cases.Add({Data({2, 4}), Matrix(2, {3, 0, 1, 1}), Scalar(1)}, {{"batch_dims", 1}});
    cases.Add({Data({3, 2}), Vector({}), Scalar(0)});
    cases.Add({Data({3}), Vector({-1}), Scalar(0)});
  };
  recipes["GatherNd"] = [](CaseSet& cases) {
    cases.Add({EdgeData({3, 19}), Matrix(1, {2, 0})});
    cases.Add({Data({2, 3, 2}), Matrix(2, {1, 2, 0, 1})});
    cases.Add({Data({2, 3}), Vector({1, 2})});
    cases.Add({Data({2, 2}), Matrix(2, {0, 2})});
  };
  recipes["ScatterNd"] = [](CaseSet& cases) {
    cases.Add({Matrix(1, {2, 0}), Data({2, 19}), Vector({3, 19})});
    cases.Add({Matrix(2, {1, 2, 0, 1, 1, 2}), Data({3}, Fill::kWhole), Vector({2, 3})});
    cases.Add({Matrix(1, {3}), Data({1}), Vector({3})});
  };
  recipes["SparseToDense"] = [](CaseSet& cases) {
    cases.Add({Matrix(2, {0, 1, 1, 2}), Vector({2, 3}), EdgeData({2}), Data({})});
    cases.Add({Vector({0, 2, 3}), Vector({5}), Data({}), EdgeData({})});
    cases.Add({Vector({2, 1}), Vector({4}), Data({2}), Data({})}, {{"validate_indices", false}});
    cases.Add({Vector({2, 1}), Vector({4}), Data({2}), Data({})});
  };
  SetRecipe(recipes, {"InplaceAdd", "InplaceSub", "InplaceUpdate"}, [](CaseSet& cases) {
    cases.Add({Data({3, 19}), Vector({2, 0}), Data({2, 19})});
    cases.Add({Data({2, 2, 2}), Vector({1}), Data({1, 2, 2})});
    cases.Add({Data({3, 2}), Vector({0}), Data({1, 3})});
  });
}

}  // namespace

void AddMovementRecipes(Recipes& recipes) {
  AddJoiningRecipes(recipes);
  AddReorderingRecipes(recipes);
  AddPaddingRecipes(recipes);
  AddIndexingRecipes(recipes);
}

}  // namespace opcompat::inputs
