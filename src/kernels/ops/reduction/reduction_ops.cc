#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/core/integers.h"
#include "kernels/core/rows.h"
#include "kernels/core/take.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfReduction(const ShapeContext& context) {
  const MaybeShape& input = context.shape(0);
  const MaybeShape axes_shape = context.WithRankAtMost(1, 1);
  const bool keep_dims = context.node().Bool("keep_dims", false);
  if (!input) return {std::nullopt};
  const std::int64_t count = axes_shape ? ProductOf(*axes_shape) : kUnknownSize;
  const std::optional<Indices> axes = count == 0 ? Indices{} : context.Constant(1);
  if (!axes) {
    if (count > RankOf(*input)) {
      throw InvalidInput("shape {} does not have {} axes to reduce", Describe(input), count);
    }
    if (keep_dims) return {UnknownDims(RankOf(*input))};
    return {UnknownDims(IsKnown(count) ? RankOf(*input) - count : kUnknownSize)};
  }
  const std::vector<bool> reduced = MarkAxes(*axes, RankOf(*input));
  Shape shape;
  for (int axis = 0; axis < RankOf(*input); ++axis) {
    if (!reduced[axis] || keep_dims) shape.push_back(reduced[axis] ? 1 : (*input)[axis]);
  }
  return {shape};
}

Tensor RowsAlongAxes(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  return RowsToReduce(input, MarkAxes(IndicesIn(context.inputs[1]), input.rank()));
}

template <Tensor (*kReduce)(const Tensor&)>
Tensors RunReduction(const KernelContext& context) {
  return {Reshaped(kReduce(RowsAlongAxes(context)), context.shape())};
}

Tensor RowMinima(const Tensor& rows) { return RowExtremes(rows, Extreme::kLeast); }
Tensor RowMaxima(const Tensor& rows) { return RowExtremes(rows, Extreme::kGreatest); }
Tensor FullRowMeans(const Tensor& rows) {
  return RowMeans(rows, Indices(rows.shape[0], rows.shape[1]));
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

Shapes ShapeOfSegmentSum(const ShapeContext& context) {
  MaybeShape shape = context.WithRankAtLeast(0, 1);
  const std::int64_t id_count = context.WithRank(1, 1)[0];
  if (!shape) return {std::nullopt};
  MergeSizes(shape->front(), id_count, "the numbers of rows and of segment ids");
  shape->front() = kUnknownSize;
  if (const std::optional<Indices> ids = context.VectorConstant(1)) {
    if (!std::is_sorted(ids->begin(), ids->end())) throw InvalidInput("segment ids must be sorted");
    if (!ids->empty()) AtLeast(ids->front(), 0, "a segment id");
    shape->front() = ids->empty() ? 0 : AddSizes(ids->back(), 1);
  }
  return {shape};
}

Tensors RunSegmentSum(const KernelContext& context) {
  return {AddToRows(Tensor::Zeros(context.dtype(), context.shape()), context.inputs[0],
                    IndicesIn(context.inputs[1]), ProductOf(Tail(context.shape(), 1)))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

using Terms = std::vector<Element>;

using Fold = std::function<Element(const Terms&, pb::DataType)>;

Definition Reduction(const Fold& fold) {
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
      Terms terms;
      ForEachIndex(reduced, [&](Index index) {
        std::ranges::transform(index, place, index.begin(), std::plus());
        terms.push_back(input.At(index));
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

Summation SummationOf(const Terms& terms, pb::DataType dtype) {
  Summation total(dtype);
  for (const Element& term : terms) total.Add(term.value);
  return total;
}

Element IntegerProduct(const Terms& factors, pb::DataType dtype) {
  Element product = Exactly(1);
  for (const Element& factor : factors) {
    product = IntegerResult(Times(IntegerOf(product.value), IntegerOf(factor.value)), dtype);
    if (!product.IsSpecified()) break;
  }
  return product;
}

Element ProductOf(const Terms& factors, pb::DataType dtype) {
  const FloatFormat* format = FloatFormatOf(dtype);
  if (format == nullptr) return IntegerProduct(factors, dtype);
  Number product = 1;
  // The extremes that some order of the factors reaches.
  Real largest = 1, smallest = 1;
  for (const Element& factor : factors) {
    product *= factor.value;
    const Real magnitude = Magnitude(factor.value);
    if (magnitude != 0) (magnitude < 1 ? smallest : largest) *= magnitude;
  }
  if (!format->IsInRange(largest) || !format->IsInRange(smallest)) return Unspecified();
  return {product, Bound::kCorrectlyRounded, static_cast<Real>(factors.size()), Magnitude(product)};
}

Definition Extreme(Element (*choose)(const Element&, const Element&)) {
  return Reduction([=](const Terms& terms, pb::DataType dtype) {
    if (terms.empty()) return Unspecified();
    Element extreme = std::accumulate(terms.begin(), terms.end(), terms.front(), choose);
    const FloatFormat* format = FloatFormatOf(dtype);
    if (format != nullptr && format->IsSubnormal(extreme.real()))
      extreme.tolerated = ToleratedDeviation::kSubnormal;
    return extreme;
  });
}

Array SumOfInputs(const Call& call) {
  for (const Array& input : call.inputs) Require(input.shape == call[0].shape, "shapes differ");
  return Build(call[0].dtype, call[0].shape, [&](const Index& index) {
    Summation total(call[0].dtype);
    for (const Array& input : call.inputs) total.Add(input.At(index).value);
    return total.Sum();
  });
}

Array SegmentSum(const Call& call) {
  const Array& data = call[0];
  const Index ids = IntegerVector(call[1]);
  Require(data.rank() > 0 && data.shape[0] == std::ssize(ids), "each row needs one segment id");
  Require(std::ranges::is_sorted(ids) && (ids.empty() || ids[0] >= 0), "the ids are not sorted");
  const Shape shape = Replaced(data.shape, 0, ids.empty() ? 0 : ids.back() + 1);
  return Build(data.dtype, shape, [&](const Index& index) {
    Summation total(data.dtype);
    const auto [first, end] = std::equal_range(ids.begin(), ids.end(), index[0]);
    for (auto id = first; id != end; ++id) {
      total.Add(data.At(Replaced(index, 0, id - ids.begin())).value);
    }
    return total.Sum();
  });
}

bool IsTrue(const Element& element) { return element.real() != 0; }

Definition SumDefinition() {
  return Reduction([](const Terms& terms, auto dtype) { return SummationOf(terms, dtype).Sum(); });
}

Definition MeanDefinition() {
  return Reduction([](const Terms& terms, auto dtype) { return SummationOf(terms, dtype).Mean(); });
}

Definition AllDefinition() {
  return Reduction(
      [](const Terms& terms, auto) { return Boolean(std::ranges::all_of(terms, IsTrue)); });
}

Definition AnyDefinition() {
  return Reduction(
      [](const Terms& terms, auto) { return Boolean(std::ranges::any_of(terms, IsTrue)); });
}

Definition ArgExtreme(Real sign) {
  return Single([=](const Call& call) {
    const Array& input = call[0];
    const std::int64_t axis = Axis(IntegerScalar(call[1]), input.rank());
    Require(input.shape[axis] > 0, "the axis is empty");
    RequireComparable(input);
    const pb::DataType dtype = call.node.Type("output_type", pb::DT_INT64);
    return Build(dtype, Erased(input.shape, axis), [&](const Index& position) {
      const Index ranking = Ranking(input, Inserted(position, axis, 0), axis, sign);
      const auto ranked = [&](int n) {
        return input.At(Inserted(position, axis, ranking[n])).value;
      };
      return ranking.size() > 1 && ranked(0) == ranked(1) ? Unspecified() : Position(ranking[0]);
    });
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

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
    if (fill == Fill::kOrdinary)
      cases.AddLongSums([](auto n, auto t) { return Sample{{Constant({n, 2}, t), Vector({0})}}; });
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

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ReductionOps() {
  // A variant may hold a list or a gradient, which TensorFlow knows how to add.
  constexpr Domain kAggregable{kNumbers, kCompact | kHandles, "numbers"};
  return {
      {"Sum", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfReduction,
       RunReduction<RowSums>, inputs::ReductionCases(inputs::Fill::kOrdinary),
       Judged(judge::SumDefinition())},
      {"Prod", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfReduction,
       RunReduction<RowProducts>, inputs::ReductionCases(inputs::Fill::kNearOne),
       Judged(judge::Reduction(judge::ProductOf))},
      {"Mean", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfReduction,
       RunReduction<FullRowMeans>, inputs::ReductionCases(inputs::Fill::kOrdinary),
       Judged(judge::MeanDefinition())},
      {"Min", Takes(kData, kIndices).Gives(kData), kOrdered, ShapeOfReduction,
       RunReduction<RowMinima>, inputs::ReductionCases(inputs::Fill::kOrdinary),
       Judged(judge::Extreme(judge::Smaller))},
      {"Max", Takes(kData, kIndices).Gives(kData), kOrdered, ShapeOfReduction,
       RunReduction<RowMaxima>, inputs::ReductionCases(inputs::Fill::kOrdinary),
       Judged(judge::Extreme(judge::Larger))},
      {"All", Takes(kData, kIndices).Gives(kData), kLogical, ShapeOfReduction,
       RunReduction<RowMinima>, inputs::ReductionCases(inputs::Fill::kOrdinary),
       Judged(judge::AllDefinition())},
      {"Any", Takes(kData, kIndices).Gives(kData), kLogical, ShapeOfReduction,
       RunReduction<RowMaxima>, inputs::ReductionCases(inputs::Fill::kOrdinary),
       Judged(judge::AnyDefinition())},
      {"ArgMin", Takes(kData, kIndices).Gives(kIndices), kOrdered, ShapeOfArgExtreme,
       RunArgExtreme<Extreme::kLeast>, inputs::ArgExtremeCases, Judged(judge::ArgExtreme(-1))},
      {"ArgMax", Takes(kData, kIndices).Gives(kIndices), kOrdered, ShapeOfArgExtreme,
       RunArgExtreme<Extreme::kGreatest>, inputs::ArgExtremeCases, Judged(judge::ArgExtreme(1))},
      {"AddN", Takes(kDataList).Gives(kData), kAggregable, ShapeOfEqualInputs, RunAddN,
       inputs::SumOfInputsCases, Judged(judge::SumOfInputs)},
      {"SegmentSum", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfSegmentSum,
       RunSegmentSum, inputs::SegmentCases, Judged(judge::SegmentSum)},
  };
}

}  // namespace opcompat::kernels
