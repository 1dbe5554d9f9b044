#include <utility>

#include "verify/inputs/case_set.h"

namespace opcompat::inputs {
namespace {

using judge::Number;

// Neither is a multiple of any vector width, so both the vector loop and its tail run.
constexpr std::int64_t kShort = 67, kLong = 515;

Input VectorOf(const std::vector<Number>& values) { return Values({std::ssize(values)}, values); }

void UnaryCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{}, {0, 3}, {2, 3}}) {
    cases.Add({Data(shape, Fill::kPositive)});
  }
  cases.AddElementwise({Data({kShort})});
  cases.AddElementwise({Data({kLong}, Fill::kWide)});
  const std::vector<Number> edges = EdgeValues(cases.dtype());
  for (const Number edge : edges) cases.AddElementwise({VectorOf({edge})});
  // Twice, so that none is only in the tail.
  std::vector<Number> twice = edges;
  twice.insert(twice.end(), edges.begin(), edges.end());
  cases.AddElementwise({VectorOf(twice)});
  if (KindOf(cases.dtype()) == DtypeKind::kFloat && ElementSize(cases.dtype()) == 2) {
    cases.AddSweep();
  }
  cases.Add({Scalar(0)});
}

void CastCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{0, 3}, {2, 3}})
    cases.Add({Data(shape, Fill::kOnes)});
  cases.AddElementwise({Data({1}, Fill::kPositive)});
  cases.AddElementwise({Data({kShort}, Fill::kWide)});
  cases.AddElementwise({VectorOf(EdgeValues(cases.dtype()))});
  const pb::AttrValue* to = cases.node().Find("DstT");
  const judge::FloatFormat* format = to != nullptr ? judge::FloatFormatOf(to->type()) : nullptr;
  if (format == nullptr || judge::FloatFormatOf(cases.dtype()) == nullptr) return;
  cases.AddElementwise({Data({kShort})}, {{"Truncate", true}});
  // Each lies halfway between two values of the new dtype.
  std::vector<Number> ties;
  for (int odd = 1; odd < 16; odd += 2) ties.emplace_back(1 + odd * format->epsilon() / 2);
  cases.AddElementwise({VectorOf(ties)});
  const std::size_t size = ElementSize(cases.dtype());
  if (size == 1 || (size == 2 && KindOf(to->type()) == DtypeKind::kFloat)) cases.AddSweep();
}

void BitcastCases(CaseSet& cases) {
  const pb::AttrValue* to = cases.node().Find("type");
  const std::size_t from_size = ElementSize(cases.dtype());
  if (to == nullptr || from_size == 0) return;
  const auto count = static_cast<std::int64_t>(ElementSize(to->type()) / from_size);
  for (const std::int64_t rows : {0, 5}) {
    cases.Add({Data({rows, count > 1 ? count : 3}, Fill::kWide)});
  }
  cases.Add({Data({3})});
}

void SameShapeCases(CaseSet& cases) {
  using enum Fill;
  for (const Shape& shape : std::vector<Shape>{{}, {0, 3}, {2, 3}}) {
    cases.Add({Data(shape), Data(shape, kPositive)});
  }
  for (const auto& [x, y] : {std::pair(kOrdinary, kOrdinary),
                             {kPositive, kPositive},
                             {kWhole, kPositive},
                             {kOrdinary, kWhole},
                             {kWhole, kWhole}}) {
    cases.AddElementwise({Data({kShort}, x), Data({kShort}, y)});
  }
  cases.AddElementwise({Data({kLong}, kWide), Data({kLong}, kWide)});
  const std::vector<Number> edges = EdgeValues(cases.dtype());
  std::vector<Number> firsts, seconds;
  for (const Number edge : edges) {
    firsts.insert(firsts.end(), edges.size(), edge);
    seconds.insert(seconds.end(), edges.begin(), edges.end());
  }
  cases.AddElementwise({VectorOf(firsts), VectorOf(seconds)});
  for (int count = 0; count < 8; ++count)
    cases.AddElementwise({Data({3}, kEdges), Data({3}, kEdges)});
  cases.Add({Data({2}), Data({3}, kPositive)});
}

void BinaryCases(CaseSet& cases) {
  SameShapeCases(cases);
  const std::vector<std::pair<Shape, Shape>> shapes{
      {{2, 1}, {3}}, {{3, 19}, {19}}, {{19}, {2, 1}}, {{2, 1, 3, 1}, {4, 1, 2}}, {{0, 1}, {2}}};
  for (const auto& [x, y] : shapes) cases.Add({Data(x), Data(y, Fill::kPositive)});
  // Kernels have paths of their own for a scalar on either side, and for some of its values.
  const Input edges = VectorOf(EdgeValues(cases.dtype()));
  for (const Input& scalar : {Scalar(2), Scalar(0.5L), Scalar(-3), Data({}, Fill::kEdges)}) {
    cases.AddElementwise({scalar, edges});
    cases.AddElementwise({edges, scalar});
  }
  // Invalid for a division or a power of integers.
  cases.Add({Vector({3, 4}), Vector({1, 0})});
  cases.Add({Vector({3, 4}), Vector({1, -1})});
}

void BiasCases(CaseSet& cases) {
  cases.Add({Data({3, 19}), Data({19})});
  cases.Add({Data({1, 2, 2, 3}), Data({3})});
  cases.Add({Data({2, 3, 3, 3}), Data({3})}, {{"data_format", "NCHW"}});
  cases.Add({Data({0, 2}), Data({2})});
  cases.Add({Data({2, 3}), Data({2})});
}

void SelectCases(CaseSet& cases) {
  cases.Add({Data({kShort}), Data({kShort}, Fill::kEdges), Data({kShort}, Fill::kEdges)});
  cases.Add({Data({}), Data({2, 3}), Data({2, 3})});
  cases.Add({Vector({1, 0, 1}), Data({3, 3}), Data({3, 3})});
  cases.Add({Matrix(1, {1, 0}), Data({3}), Data({})});
  cases.Add({Data({0}), Data({0}), Data({0})});
  cases.Add({Data({2}), Data({2}), Data({3})});
}

void QuantizerCases(CaseSet& cases) {
  const int input_count = cases.node().op->input_arg_size();
  const auto add = [&](const Input& input, float low, float high, int bits, Attrs attrs) {
    // Each version takes more of its settings as inputs than the one before.
    std::vector<Input> inputs{input, Scalar(low), Scalar(high), Scalar(bits)};
    inputs.resize(input_count);
    if (input_count == 1) attrs.insert(attrs.end(), {{"input_min", low}, {"input_max", high}});
    if (input_count < 4 && bits != 8) attrs.emplace_back("num_bits", bits);
    cases.Add(inputs, attrs);
  };
  const Attr given{"range_given", true}, found{"range_given", false};
  const Input ties = Vector({-7.5L, -2.5L, -1.5L, -0.5L, 0.5L, 1.5L, 2.5L, 9});
  add(Data({kShort}), -3, 3, 8, {});
  add(Data({kShort}), -2, 3, 8, {given});
  add(Data({2, 9}), 0, 0, 4, {found});
  add(Data({19}), 0, 3, 3, {given, {"signed_input", false}});
  add(Data({19}), -3, 1, 3, {given});
  if (const Attr narrow{"narrow_range", true}; cases.Allows(narrow))
    add(Data({19}), -3, 1, 3, {given, narrow});
  if (const Attr axis{"axis", 0}; cases.Allows(axis)) add(Data({3, 7}), 0, 0, 4, {found, axis});
  add(ties, -8, 7, 4, {given});
  if (const Attr half_up{"round_mode", "HALF_UP"}; cases.Allows(half_up))
    add(ties, -8, 7, 4, {given, half_up});
  add(Data({0}), -1, 1, 8, {given});
  add(Data({2}), 1, -1, 8, {given});
}

}  // namespace

void AddElementwiseRecipes(Recipes& recipes) {
  SetRecipe(recipes,
            {"Abs",   "Acos",       "Acosh", "Asin",   "Asinh",      "Atan",     "Atanh",
             "Ceil",  "ComplexAbs", "Cos",   "Cosh",   "Digamma",    "Elu",      "Erf",
             "Erfc",  "Exp",        "Expm1", "Floor",  "Inv",        "IsFinite", "IsInf",
             "IsNan", "Lgamma",     "Log",   "Log1p",  "LogicalNot", "Neg",      "Reciprocal",
             "Relu",  "Relu6",      "Rint",  "Round",  "Rsqrt",      "Sigmoid",  "Sign",
             "Sin",   "Sinh",       "Sqrt",  "Square", "Tan",        "Tanh"},
            UnaryCases);
  recipes["LeakyRelu"] = [](CaseSet& cases) {
    UnaryCases(cases);
    for (const float alpha : {0.01F, 2.0F}) cases.Add({Data({kShort})}, {{"alpha", alpha}});
  };
  SetRecipe(recipes, {"Add",         "AddV2",
                      "Atan2",       "Div",
                      "FloorDiv",    "FloorMod",
                      "Greater",     "GreaterEqual",
                      "Igamma",      "Igammac",
                      "Less",        "LessEqual",
                      "LogicalAnd",  "LogicalOr",
                      "Maximum",     "Minimum",
                      "Mod",         "Mul",
                      "Polygamma",   "Pow",
                      "RealDiv",     "SquaredDifference",
                      "Sub",         "TruncateDiv",
                      "TruncateMod", "Zeta"},
            BinaryCases);
  SetRecipe(recipes, {"Equal", "NotEqual"}, [](CaseSet& cases) {
    BinaryCases(cases);
    cases.Add({Data({2}), Data({3})}, {{"incompatible_shape_error", false}});
  });
  SetRecipe(recipes,
            {"InvGrad", "ReciprocalGrad", "RsqrtGrad", "SigmoidGrad", "SqrtGrad", "TanhGrad"},
            SameShapeCases);
  SetRecipe(recipes, {"Select", "SelectV2"}, SelectCases);
  SetRecipe(recipes,
            {"QuantizeAndDequantize", "QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3"},
            QuantizerCases);
  recipes["BiasAdd"] = BiasCases;
  recipes["Bitcast"] = BitcastCases;
  recipes["Cast"] = CastCases;
}

}  // namespace opcompat::inputs
