#include "verify/inputs/case_set.h"

namespace opcompat::inputs {
namespace {

// For an op whose one input may have any of these shapes.
Recipe ForShapes(const std::vector<Shape>& shapes) {
  return [=](CaseSet& cases) {
    for (const Shape& shape : shapes) cases.Add({Data(shape, Fill::kEdges)});
  };
}

void FillCases(CaseSet& cases) {
  cases.Add({Vector({2, 3}), Data({})});
  cases.Add({Vector({19}), Data({}, Fill::kEdges)});
  cases.Add({Vector({}), Data({})});
  cases.Add({Vector({0, 2}), Data({})});
  cases.Add({Vector({-2}), Data({})});
}

void RangeCases(CaseSet& cases) {
  cases.Add({Scalar(0), Scalar(19), Scalar(1)});
  cases.Add({Scalar(3), Scalar(20), Scalar(4)});
  cases.Add({Scalar(5), Scalar(-6), Scalar(-3)});
  cases.Add({Scalar(-1), Scalar(1.5L), Scalar(0.25L)});
  cases.Add({Scalar(0.1L), Scalar(2), Scalar(0.3L)});
  cases.Add({Scalar(4), Scalar(4), Scalar(1)});
  cases.Add({Scalar(0), Scalar(4), Scalar(0)});
  cases.Add({Scalar(5), Scalar(0), Scalar(1)});
}

void OneHotCases(CaseSet& cases) {
  const Input value = Data({}, Fill::kEdges);
  cases.Add({Vector({0, 2, 7, 1}), Scalar(3), value, Data({})});
  cases.Add({Vector({-1, 1}), Scalar(2), Data({}), value});
  cases.Add({Matrix(2, {0, 1, 2, 1}), Scalar(3), value, value}, {{"axis", 1}});
  cases.Add({Scalar(1), Scalar(3), value, value});
  cases.Add({Vector({0, 1}), Scalar(0), value, value});
}

void ReshapeCases(CaseSet& cases) {
  cases.Add({Data({2, 3}, Fill::kEdges), Vector({3, 2})});
  cases.Add({Data({2, 2, 3}), Vector({-1, 4})});
  cases.Add({Data({1, 1}), Vector({})});
  cases.Add({Data({0, 3}), Vector({3, 0})});
  cases.Add({Data({2, 3}), Vector({4})});
}

void ExpandCases(CaseSet& cases) {
  for (const int axis : {0, 1, -1, 3}) cases.Add({Data({2, 3}, Fill::kEdges), Scalar(axis)});
  cases.Add({Data({}), Scalar(0)});
}

void SqueezeCases(CaseSet& cases) {
  cases.Add({Data({1, 2, 1, 3}, Fill::kEdges)});
  cases.Add({Data({1, 2, 1, 3})}, {{"squeeze_dims", Shape{-2}}});
  cases.Add({Data({1, 0})});
  cases.Add({Data({1, 2})}, {{"squeeze_dims", Shape{1}}});
}

void NumericsCases(CaseSet& cases) {
  for (const Input& input : {Data({67}, Fill::kWide), Data({}), Data({0}), Vector({1, judge::kNan}),
                             Vector({-judge::kInfinity})}) {
    cases.Add({input}, {{"message", "checked"}});
  }
}

void BandCases(CaseSet& cases) {
  cases.Add({Data({3, 3}, Fill::kEdges), Scalar(0), Scalar(-1)});
  cases.Add({Data({2, 4, 3}), Scalar(1), Scalar(0)});
  cases.Add({Data({2, 5}), Scalar(-1), Scalar(2)});
  cases.Add({Data({2, 2}), Scalar(3), Scalar(0)});
}

}  // namespace

void AddShapeRecipes(Recipes& recipes) {
  SetRecipe(recipes, {"DeepCopy", "OnesLike", "Rank", "Shape", "ZerosLike"},
            ForShapes({{}, {67}, {2, 1, 3}, {0, 2}}));
  SetRecipe(recipes, {"Diag", "MatrixDiag"}, ForShapes({{5}, {2, 3}, {}}));
  recipes["DiagPart"] = ForShapes({{5, 5}, {2, 3, 2, 3}, {0, 0}, {2, 3}});
  recipes["CheckNumerics"] = NumericsCases;
  recipes["Empty"] = [](CaseSet& cases) {
    for (const Input& shape : {Vector({2, 19}), Vector({}), Vector({2, -1})}) {
      cases.Add({shape}, {{"init", true}});
    }
    cases.Add({Vector({0, 3})});
  };
  recipes["ExpandDims"] = ExpandCases;
  recipes["Fill"] = FillCases;
  recipes["MatrixBandPart"] = BandCases;
  recipes["MatrixSetDiag"] = [](CaseSet& cases) {
    cases.Add({Data({2, 2, 3}), Data({2, 2}, Fill::kEdges)});
    cases.Add({Data({4, 3}, Fill::kEdges), Data({3})});
    cases.Add({Data({3, 3}), Data({2})});
  };
  recipes["OneHot"] = OneHotCases;
  recipes["Range"] = RangeCases;
  recipes["Reshape"] = ReshapeCases;
  recipes["Squeeze"] = SqueezeCases;
}

}  // namespace opcompat::inputs
