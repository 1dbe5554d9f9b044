#include <algorithm>
#include <vector>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/rows.h"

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

OpSpecs ReductionOps() {
  // A variant may hold a list or a gradient, which TensorFlow knows how to add.
  constexpr Domain kAggregable{kNumbers, kCompact | kHandles, "numbers"};
  return {
      {"Sum", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfReduction,
       RunReduction<RowSums>},
      {"Prod", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfReduction,
       RunReduction<RowProducts>},
      {"Mean", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfReduction,
       RunReduction<FullRowMeans>},
      {"Min", Takes(kData, kIndices).Gives(kData), kOrdered, ShapeOfReduction,
       RunReduction<RowMinima>},
      {"Max", Takes(kData, kIndices).Gives(kData), kOrdered, ShapeOfReduction,
       RunReduction<RowMaxima>},
      {"All", Takes(kData, kIndices).Gives(kData), kLogical, ShapeOfReduction,
       RunReduction<RowMinima>},
      {"Any", Takes(kData, kIndices).Gives(kData), kLogical, ShapeOfReduction,
       RunReduction<RowMaxima>},
      {"ArgMin", Takes(kData, kIndices).Gives(kIndices), kOrdered, ShapeOfArgExtreme,
       RunArgExtreme<Extreme::kLeast>},
      {"ArgMax", Takes(kData, kIndices).Gives(kIndices), kOrdered, ShapeOfArgExtreme,
       RunArgExtreme<Extreme::kGreatest>},
      {"AddN", Takes(kDataList).Gives(kData), kAggregable, ShapeOfEqualInputs, RunAddN},
  };
}

OpSpecs SegmentOps() {
  return {{"SegmentSum", Takes(kData, kIndices).Gives(kData), kArithmetic, ShapeOfSegmentSum,
           RunSegmentSum}};
}

}  // namespace opcompat::kernels
