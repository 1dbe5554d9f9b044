#include "kernels/core/algorithms/rows.h"
#include "kernels/inputs/limit_rows.h"
#include "kernels/judge/folds.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Tensor RowsAlongAxes(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  return RowsToReduce(input, MarkAxes(IndicesIn(context.inputs[1]), input.rank()));
}

template <RowReduction kReduce>
Tensors RunReduction(const KernelContext& context) {
  return {Reshaped(kReduce(RowsAlongAxes(context)), context.shape())};
}

// The whole part of the norm, which saturates.
Unsigned IntegerNorm(const Array<Wide>& row) {
  using Square = unsigned __int128;
  const Wide estimate = std::sqrt(row.square().sum());
  if (estimate >= 0x1p64L) return ~Unsigned{0};
  Square sum = 0;
  for (const Wide value : row) {
    const Square magnitude = static_cast<Unsigned>(std::abs(value));
    if (__builtin_add_overflow(sum, magnitude * magnitude, &sum)) return ~Unsigned{0};
  }
  auto root = static_cast<Unsigned>(estimate);
  while (Square{root} * root > sum) --root;
  while (sum - Square{root} * root > Square{root} * 2) ++root;
  return root;
}

Tensor RowNorms(const Tensor& rows) {
  const Int width = rows.shape[1];
  const Array<WideComplex> values = Load<WideComplex>(rows);
  const bool is_integer = IntegerFormatOf(rows.dtype).has_value();
  Array<Wide> norms(rows.shape[0]);
  for (Int i = 0; i < norms.size(); ++i) {
    const auto row = values.segment(i * width, width);
    // No square of a double is out of range in Wide.
    norms[i] =
        is_integer ? static_cast<Wide>(IntegerNorm(row.real())) : std::sqrt(row.abs2().sum());
  }
  return Store(norms, rows.dtype, {norms.size()});
}

Shapes ShapeOfArgExtreme(const ShapeContext& context) {
  const MaybeShape input = context.WithRankAtLeast(0, 1);
  const std::optional<std::int64_t> given = context.ScalarConstant(1);
  if (!input) return {std::nullopt};
  if (!given) return {UnknownDims(RankOf(*input) - 1)};
  const int axis = NormalizeAxis(*given, RankOf(*input));
  if ((*input)[axis] == 0)
    throw InvalidInput("axis {} of shape {} is empty", axis, Describe(input));
  return {WithoutAxis(*input, axis)};
}

template <Extreme kExtreme>
Tensors RunArgExtreme(const KernelContext& context) {
  const Indices columns = RowExtremeColumns(RowsAlongAxes(context), kExtreme);
  return {IndexTensor(context.dtype(), context.shape(), columns)};
}

Tensors RunAddN(const KernelContext& context) {
  std::vector<const Tensor*> terms;
  for (const Tensor& input : context.inputs) terms.push_back(&input);
  const Tensor stack = Reshaped(EndToEnd(terms), {std::ssize(terms), context.inputs[0].size()});
  return {Reshaped(RowSums(RowsToReduce(stack, {true, false})), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Definition Reduction(Fold fold) {
  return Single([=](const Call& call) {
    const Array& input = call[0];
    Require(call[1].rank() <= 1, "the axes must be a scalar or a vector");
    Shape kept = input.shape, reduced(input.rank(), 1), squeezed;
    std::vector<bool> is_reduced(input.rank());
    for (const std::int64_t given : Integers(call[1])) {
      const std::int64_t axis = Axis(given, input.rank());
      if (is_reduced[axis]) throw UnspecifiedCall("an axis is named twice");
      is_reduced[axis] = true;
      std::swap(kept[axis], reduced[axis]);
    }
    Array output = Build(input.dtype, kept, [&](const Index& place) {
      FoldTerms terms;
      const std::size_t first = OffsetOf(place, input.shape);
      ForEachIndex(reduced, [&](const Index& index) {
        terms.push_back(input.elements[first + OffsetOf(index, input.shape)].value);
      });
      return fold(terms, input.dtype);
    });
    for (std::int64_t axis = 0; axis < input.rank(); ++axis) {
      if (!is_reduced[axis]) squeezed.push_back(kept[axis]);
    }
    if (!call.node.Bool("keep_dims", false)) output.shape = squeezed;
    return output;
  });
}

Element FoldAll(const FoldTerms& terms, pb::DataType /*dtype*/) {
  return Boolean(std::ranges::count(terms, Number(0)) == 0);
}

Element FoldAny(const FoldTerms& terms, pb::DataType /*dtype*/) {
  return Boolean(std::ranges::count(terms, Number(1)) > 0);
}

// The largest integer whose square is at most the sum of the squares, found bit by bit.
Element FoldIntegerNorm(const FoldTerms& terms, pb::DataType dtype) {
  using Natural = unsigned __int128;
  Natural squares = 0, root = 0;
  for (const Number& term : terms) {
    const auto size = static_cast<Natural>(std::abs(term.real()));
    if (size * size > ~squares) return Unspecified();
    squares += size * size;
  }
  for (Natural bit = Natural{1} << 63; bit > 0; bit /= 2) {
    if ((root + bit) * (root + bit) <= squares) root += bit;
  }
  const auto norm = static_cast<Real>(root);
  return IntegerRangeOf(dtype).Holds(norm) ? Exactly(norm) : Unspecified();
}

// A norm that is in range must be right, even if the squares are not in range.
Element FoldNorm(const FoldTerms& terms, pb::DataType dtype) {
  const FloatFormat* format = FloatFormatOf(dtype);
  if (format == nullptr) return FoldIntegerNorm(terms, dtype);
  Real norm = 0;
  bool has_nan = false;
  for (const Number& term : terms) {
    has_nan = has_nan || std::isnan(term.real()) || std::isnan(term.imag());
    norm = std::hypot(norm, Magnitude(term));
  }
  // In hypot, an infinity wins over NaN.
  if (has_nan) return Either(Exactly(kNan), Exactly(norm));
  // The square root halves the relative error of the sum.
  return {norm, Bound::kApproximate, RoundingsOfTerms(std::ssize(terms), dtype) / 2,
          std::min(norm, format->max())};
}

Array SumOfInputs(const Call& call) {
  for (const Array& input : call.inputs) Require(input.shape == call[0].shape, "shapes differ");
  return Build(call[0].dtype, call[0].shape, [&](const Index& index) {
    RunningTotal total(call[0].dtype);
    for (const Array& input : call.inputs) total.Add(input.At(index).value);
    return total.Result();
  });
}

// Any position that holds the largest key, or that holds NaN. Subnormal keys may tie with zero.
Element PositionOfLargest(const std::vector<Real>& keys, pb::DataType dtype) {
  const FloatFormat* format = dtype == pb::DT_HALF ? nullptr : FloatFormatOf(dtype);
  const auto flushed = [&](Real key) {
    return format != nullptr && format->IsSubnormal(key) ? 0 : key;
  };
  Real largest = -kInfinity;
  for (const Real key : keys) largest = key > largest ? key : largest;
  std::optional<Element> choices;
  for (std::int64_t position = std::ssize(keys); position-- > 0;) {
    if (flushed(keys[position]) < flushed(largest)) continue;
    choices = choices ? Either(Position(position), *std::move(choices)) : Position(position);
  }
  return *std::move(choices);
}

Definition ArgExtreme(Real sign) {
  return Single([=](const Call& call) {
    const Array& input = call[0];
    const std::int64_t axis = Axis(IntegerScalar(call[1]), input.rank());
    Require(input.shape[axis] > 0, "the axis is empty");
    Array positions{call.node.Type("output_type", pb::DT_INT64), Erased(input.shape, axis)};
    for (const Index& line : OffsetsAlongAxis(input.shape, axis)) {
      std::vector<Real> keys;
      keys.reserve(line.size());
      for (const std::int64_t offset : line) keys.push_back(sign * input.elements[offset].real());
      positions.elements.push_back(PositionOfLargest(keys, input.dtype));
    }
    return positions;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void AddLimitsAlongEachAxis(CaseSet& cases) {
  for (const Input& rows : RowsOfLimits(cases)) {
    cases.Add({rows, Scalar(1)});
    cases.Add({RowsAsColumns(rows), Scalar(0)});
  }
}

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
    cases.Add({Data({kLong, 2}, fill), Vector({0})});
    AddLimitsAlongEachAxis(cases);
    cases.Add({Data({2, 3}), Vector({2})});
  };
}

void SummingCases(CaseSet& cases) {
  ReductionCases(Fill::kOrdinary)(cases);
  cases.Add({Data({19, 2}, Fill::kWide), Vector({1})});
  cases.Add({Data({kManyOnes}, Fill::kOnes), Vector({0})});
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({count, 2}, term), Vector({0})}};
  });
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({2, count}, term), Vector({1})}};
  });
}

void MeanCases(CaseSet& cases) {
  SummingCases(cases);
  if (const std::int64_t count = CountThatWraps(cases.dtype())) {
    cases.Add({Constant({count}, 1), Vector({0})});
  }
}

void NormCases(CaseSet& cases) {
  SummingCases(cases);
  // Right triangles with whole sides, from the smallest size in the dtype to the largest.
  const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
  const int lowest = format != nullptr ? std::ilogb(format->min_normal()) : 0;
  const int highest = std::ilogb(judge::FiniteLimitOf(cases.dtype(), 1)) - 2;
  std::vector<judge::Number> sides;
  for (int step = 0; step <= 8; ++step) {
    const judge::Real unit = std::ldexp(1.0L, lowest + (highest - lowest) * step / 8);
    sides.insert(sides.end(), {3 * unit, 4 * unit});
  }
  cases.Add({Values({std::ssize(sides) / 2, 2}, sides), Vector({1})});
}

void SumOfInputsCases(CaseSet& cases) {
  for (const int count : {1, 2, 3, 9, 17}) cases.Add(std::vector(count, Data({19})));
  cases.Add(std::vector(10, Data({2, 3}, Fill::kWhole)));
  cases.Add(std::vector(2, Data({kShort}, Fill::kEdges)));
  cases.Add({Data({}), Data({})});
  cases.Add({Data({0}), Data({0})});
  cases.Add({Data({2}), Data({3})});
}

void ArgExtremeCases(CaseSet& cases) {
  cases.Add({Data({67}, Fill::kDistinct), Scalar(0)});
  cases.Add({Data({3, 4}, Fill::kDistinct), Scalar(0)});
  cases.Add({Data({2, 3, 4}, Fill::kDistinct), Scalar(-1)});
  cases.Add({Data({9, 2}, Fill::kWide), Scalar(1)});
  cases.Add({Matrix(2, {0, 1, 1, 0}), Scalar(1)});
  cases.Add({Data({5, 19}, Fill::kWhole), Scalar(1)});
  cases.Add({Data({3, kShort}, Fill::kEdges), Scalar(0)});
  AddLimitsAlongEachAxis(cases);
  cases.Add({Data({0, 3}), Scalar(1)});
  cases.Add({Data({0, 3}), Scalar(0)});
  cases.Add({Data({2, 3}), Scalar(2)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ReductionOps() {
  // A variant may hold a list or a gradient, which TensorFlow knows how to add.
  constexpr Domain kAggregable{kNumbers, kCompact | kHandles, "numbers"};
  const ArgRoles args = Takes(kData, kIndices).Gives(kData);
  const inputs::Recipe ordinary = inputs::ReductionCases(inputs::Fill::kOrdinary);
  const auto reduction = [&](std::string_view name, const Domain& domain, KernelFunction run,
                             const inputs::Recipe& cases, judge::Fold fold) {
    return OpSpec{
        name, args, domain, ShapeOfAxisReduction, run, cases, Judged(judge::Reduction(fold))};
  };
  return {
      reduction("Sum", kArithmetic, RunReduction<RowSums>, inputs::SummingCases, judge::FoldSum),
      reduction("Prod", kArithmetic, RunReduction<RowProducts>,
                inputs::ReductionCases(inputs::Fill::kNearOne), judge::FoldProduct),
      reduction("Mean", kArithmetic, RunReduction<FullRowMeans>, inputs::MeanCases,
                judge::FoldMean),
      reduction("EuclideanNorm", kArithmetic, RunReduction<RowNorms>, inputs::NormCases,
                judge::FoldNorm),
      reduction("Min", kOrdered, RunReduction<RowMinima>, ordinary, judge::FoldMinimum),
      reduction("Max", kOrdered, RunReduction<RowMaxima>, ordinary, judge::FoldMaximum),
      reduction("All", kLogical, RunReduction<RowMinima>, ordinary, judge::FoldAll),
      reduction("Any", kLogical, RunReduction<RowMaxima>, ordinary, judge::FoldAny),
      {"ArgMin", Takes(kData, kIndices).Gives(kIndices), kOrdered, ShapeOfArgExtreme,
       RunArgExtreme<Extreme::kLeast>, inputs::ArgExtremeCases, Judged(judge::ArgExtreme(-1))},
      {"ArgMax", Takes(kData, kIndices).Gives(kIndices), kOrdered, ShapeOfArgExtreme,
       RunArgExtreme<Extreme::kGreatest>, inputs::ArgExtremeCases, Judged(judge::ArgExtreme(1))},
      {"AddN", Takes(kDataList).Gives(kData), kAggregable, ShapeOfEqualInputs, RunAddN,
       inputs::SumOfInputsCases, Judged(judge::SumOfInputs)},
  };
}

}  // namespace opcompat::kernels
