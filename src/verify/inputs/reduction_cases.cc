#include "verify/inputs/case_set.h"

namespace opcompat::inputs {
namespace {

// More ones than half or bfloat16 can count, one by one.
constexpr std::int64_t kManyOnes = 4096;

Recipe ReductionCases(Fill fill) {
  return [=](CaseSet& cases) {
    cases.Add({Data({2, 3}, fill), Vector({0})});
    cases.Add({Data({3, 19}, fill), Vector({-1})}, {{"keep_dims", true}});
    cases.Add({Data({5, 19}, fill), Scalar(0)});
    cases.Add({Data({2, 3, 2}, fill), Vector({0, 2})});
    cases.Add({Data({2, 3, 2, 2}, fill), Vector({3, 1})});
    cases.Add({Data({67}, fill), Vector({0})});
    cases.Add({Data({9, 2}, Fill::kWhole), Vector({1})});
    cases.Add({Data({37, 2}, Fill::kWhole), Vector({0, 1})});
    cases.Add({Data({19, 2}, Fill::kEdges), Vector({1})});
    cases.Add({Data({2, 2}, fill), Vector({})});
    cases.Add({Data({}, fill), Vector({})});
    cases.Add({Data({0, 3}), Vector({0})});
    cases.Add({Data({0, 3}), Vector({1})});
    cases.Add({Data({kManyOnes}, Fill::kOnes), Vector({0})});
    cases.Add({Data({kManyOnes, 2}, Fill::kOnes), Vector({0})});
    cases.Add({Data({2, 3}), Vector({2})});
  };
}

void SumOfInputsCases(CaseSet& cases) {
  for (const int count : {1, 2, 3, 9, 17}) cases.Add(std::vector(count, Data({19})));
  cases.Add(std::vector(10, Data({2, 3}, Fill::kWhole)));
  cases.Add({Data({}), Data({})});
  cases.Add({Data({0}), Data({0})});
  cases.Add({Data({2}), Data({3})});
}

void SegmentCases(CaseSet& cases) {
  cases.Add({Data({5}), Vector({0, 0, 1, 2, 2})});
  cases.Add({Data({4, 19}, Fill::kWhole), Vector({1, 1, 1, 3})});
  cases.Add({Data({kManyOnes}, Fill::kOnes), Data({kManyOnes}, Fill::kOnes)});
  cases.Add({Data({0, 2}), Vector({})});
  cases.Add({Data({3}), Vector({1, 0, 1})});
}

void ArgExtremeCases(CaseSet& cases) {
  cases.Add({Data({67}, Fill::kDistinct), Scalar(0)});
  cases.Add({Data({3, 4}, Fill::kDistinct), Scalar(0)});
  cases.Add({Data({2, 3, 4}, Fill::kDistinct), Scalar(-1)});
  cases.Add({Data({9, 2}, Fill::kWide), Scalar(1)});
  cases.Add({Matrix(2, {0, 1, 1, 0}), Scalar(1)});
  cases.Add({Data({0, 3}), Scalar(1)});
  cases.Add({Data({2, 3}), Scalar(2)});
}

void TopCases(CaseSet& cases) {
  cases.Add({Data({67}, Fill::kDistinct), Scalar(5)});
  cases.Add({Data({2, 9}, Fill::kWide), Scalar(9)});
  cases.Add({Data({3, 9}, Fill::kWhole), Scalar(4)});
  cases.Add({Data({2, 2, 3}), Scalar(1)}, {{"sorted", false}});
  cases.Add({Data({2, 3}), Scalar(0)});
  cases.Add({Data({3}), Scalar(4)});
}

void SuppressionCases(CaseSet& cases) {
  // The second and the fourth overlap the box before them; the third has its corners swapped.
  const Input boxes =
      Matrix(4, {0, 0, 4, 4, 0, 1, 4, 5, 14, 4, 10, 0, 10, 3, 14, 7, 20, 20, 21, 21});
  const Input scores = Vector({0.5L, 0.75L, 0.625L, 0.875L, 0.125L});
  cases.Add({boxes, scores, Scalar(5), Scalar(0.5L), Scalar(0)});
  cases.Add({boxes, scores, Scalar(2), Scalar(0.75L), Scalar(0)});
  cases.Add({boxes, scores, Scalar(6), Scalar(0.0625L), Scalar(0.25L)},
            {{"pad_to_max_output_size", true}});
  cases.Add({Data({0, 4}), Data({0}), Scalar(2), Scalar(0.5L), Scalar(0)});
  cases.Add({boxes, Data({2}), Scalar(2), Scalar(0.5L), Scalar(0)});
}

// `flip_a` and `flip_b` name the attrs that transpose the operands.
Recipe ProductCases(const char* flip_a, const char* flip_b, const Shape& batch) {
  return [=](CaseSet& cases) {
    const auto matrices = [&](std::int64_t rows, std::int64_t columns,
                              Fill fill = Fill::kOrdinary) {
      return Data(judge::Joined(batch, {rows, columns}), fill);
    };
    cases.Add({matrices(3, 3), matrices(3, 3)});
    cases.Add({matrices(9, 19), matrices(19, 17)});
    cases.Add({matrices(5, 17, Fill::kWhole), matrices(17, 1, Fill::kWhole)});
    cases.Add({matrices(3, 2), matrices(3, 4)}, {{flip_a, true}});
    cases.Add({matrices(3, 3), matrices(3, 3)}, {{flip_b, true}});
    cases.Add({matrices(3, 1), matrices(4, 3)}, {{flip_a, true}, {flip_b, true}});
    if (cases.Allows({"a_is_sparse", true})) {
      cases.Add({matrices(2, 3, Fill::kWhole), matrices(3, 2)}, {{"a_is_sparse", true}});
      cases.Add({matrices(2, 3), matrices(3, 2, Fill::kWhole)}, {{"b_is_sparse", true}});
    }
    cases.Add({matrices(1, kManyOnes, Fill::kOnes), matrices(kManyOnes, 1, Fill::kOnes)});
    cases.Add({matrices(2, 0), matrices(0, 2)});
    cases.Add({matrices(0, 2), matrices(2, 2)});
    cases.Add({matrices(2, 3), matrices(2, 3)});
  };
}

}  // namespace

void AddReductionRecipes(Recipes& recipes) {
  SetRecipe(recipes, {"All", "Any", "Max", "Mean", "Min", "Sum"}, ReductionCases(Fill::kOrdinary));
  recipes["Prod"] = ReductionCases(Fill::kNearOne);
  recipes["AddN"] = SumOfInputsCases;
  recipes["SegmentSum"] = SegmentCases;
  SetRecipe(recipes, {"ArgMax", "ArgMin"}, ArgExtremeCases);
  recipes["TopKV2"] = TopCases;
  recipes["NonMaxSuppressionV4"] = SuppressionCases;
  recipes["Unique"] = [](CaseSet& cases) {
    for (const Fill fill : {Fill::kWhole, Fill::kWide}) cases.Add({Data({19}, fill)});
    for (const Shape& shape : std::vector<Shape>{{0}, {1}, {2, 2}}) cases.Add({Data(shape)});
  };
  recipes["Where"] = [](CaseSet& cases) {
    for (const Shape& shape : std::vector<Shape>{{67}, {3, 4}, {2, 3, 2}, {0, 2}}) {
      cases.Add({Data(shape, Fill::kWhole)});
    }
  };
  SetRecipe(recipes, {"MatMul", "SparseMatMul"}, ProductCases("transpose_a", "transpose_b", {}));
  recipes["BatchMatMul"] = ProductCases("adj_x", "adj_y", {2});
  recipes["BatchMatMulV2"] = [](CaseSet& cases) {
    ProductCases("adj_x", "adj_y", {2})(cases);
    cases.Add({Data({2, 1, 2, 3}), Data({3, 3, 2})});
    cases.Add({Data({2, 3}), Data({2, 3, 2})});
  };
}

}  // namespace opcompat::inputs
