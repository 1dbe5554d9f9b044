#include <cstdint>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/index_tuples.h"

namespace opcompat::kernels {
namespace {

// The number of leading axes that the params and the indices share.
int BatchRank(const OpNode& node, int indices_rank) {
  const std::int64_t given = node.Int("batch_dims", 0);
  if (given < -indices_rank || given > indices_rank) {
    throw InvalidInput("attr 'batch_dims' is {}, but the indices have rank {}", given,
                       indices_rank);
  }
  return static_cast<int>(given < 0 ? given + indices_rank : given);
}

Shapes ShapeOfGather(const ShapeContext& context) {
  const MaybeShape params = context.WithRankAtLeast(0, 1);
  const MaybeShape& indices = context.shape(1);
  const std::optional<std::int64_t> given =
      context.input_count() > 2 ? context.ScalarConstant(2) : context.node().Int("axis", 0);
  if (!params || !indices) return {std::nullopt};
  const int batch = BatchRank(context.node(), RankOf(*indices));
  AtLeast(RankOf(*params), batch + 1, "the rank of " + context.Name(0));
  if (!given) return {UnknownDims(RankOf(*params) - 1 + RankOf(*indices) - batch)};
  const std::int64_t axis = AtLeast(NormalizeAxis(*given, RankOf(*params)), batch, "the axis");
  const MaybeShape shared =
      MergeShapes(Head(*params, batch), Head(*indices, batch), "the batch shapes");
  const Shape outer = Chain(*shared, Tail(Head(*params, axis), batch));
  return {Chain(Chain(outer, Tail(*indices, batch)), Tail(*params, axis + 1))};
}

Tensors RunGather(const KernelContext& context) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const Tensor& params = context.inputs[0];
  const Indices indices = IndicesIn(context.inputs[1]);
  const int axis = NormalizeAxis(
      context.inputs.size() > 2 ? IndicesIn(context.inputs[2])[0] : context.node.Int("axis", 0),
      params.rank());
  const std::int64_t batches =
      ProductOf(Head(params.shape, BatchRank(context.node, context.inputs[1].rank())));
  const std::int64_t outer = ProductOf(Head(params.shape, axis));
  const std::int64_t per_batch = std::ssize(indices) / batches;
  const std::int64_t size = params.shape[axis];
  Indices rows;
  for (std::int64_t block = 0; block < outer; ++block) {
    const std::int64_t first = block / (outer / batches) * per_batch;
    for (std::int64_t i = first; i < first + per_batch; ++i)
      rows.push_back(block * size + CheckIndex(indices[i], size));
  }
  return {Take(params, RowOffsets(rows, ProductOf(Tail(params.shape, axis + 1))), context.shape())};
}

Shapes ShapeOfGatherNd(const ShapeContext& context) {
  const MaybeShape params = context.WithRankAtLeast(0, 1);
  const MaybeShape indices = context.WithRankAtLeast(1, 1);
  if (!params || !indices || !IsKnown(indices->back())) return {std::nullopt};
  AtLeast(RankOf(*params), indices->back(), "the rank of " + context.Name(0));
  return {Chain(Head(*indices, RankOf(*indices) - 1), Tail(*params, indices->back()))};
}

Tensors RunGatherNd(const KernelContext& context) {
  const Tensor& params = context.inputs[0];
  const Tensor& tuples = context.inputs[1];
  const std::int64_t depth = tuples.shape.back();
  const Indices rows =
      TuplePositions(context.node, tuples, ProductOf(Head(tuples.shape, tuples.rank() - 1)),
                     Head(params.shape, depth));
  return {Take(params, RowOffsets(rows, ProductOf(Tail(params.shape, depth))), context.shape())};
}

// The condition is a scalar, has one value for each row, or has one for each element.
Shapes ShapeOfSelect(const ShapeContext& context) {
  const MaybeShape& condition = context.shape(0);
  MaybeShape shape =
      MergeShapes(context.shape(1), context.shape(2), "the shapes of the two choices");
  if (!condition || condition->empty()) return {shape};
  if (RankOf(*condition) > 1 || (shape && shape->empty())) {
    return {MergeShapes(condition, shape, "the shapes of the condition and of the choices")};
  }
  if (shape)
    shape->front() =
        MergeSizes(condition->front(), shape->front(), "the numbers of conditions and of rows");
  return {shape};
}

Tensors SelectBy(const Tensor& condition, const KernelContext& context) {
  const Tensor conditions = Broadcast(condition, context.shape());
  const Tensor if_true = Broadcast(context.inputs[1], context.shape());
  const Tensor if_false = Broadcast(context.inputs[2], context.shape());
  Indices offsets = Sequence(conditions.size());
  for (std::int64_t& offset : offsets)
    offset += conditions.bytes[offset] != 0 ? 0 : std::ssize(offsets);
  return {Take(EndToEnd({&if_true, &if_false}), offsets, context.shape())};
}

Tensors RunSelect(const KernelContext& context) {
  Tensor condition = context.inputs[0];
  condition.shape.resize(context.shape().size(), 1);
  return SelectBy(condition, context);
}

Tensors RunBroadcastSelect(const KernelContext& context) {
  return SelectBy(context.inputs[0], context);
}

}  // namespace

OpSpecs GatherOps() {
  return {
      {"Gather", Takes(kData, kIndices).MayTake(kIndices).Gives(kData), kAnyValue, ShapeOfGather,
       RunGather},
      {"GatherV2", Takes(kData, kIndices).MayTake(kIndices).Gives(kData), kAnyValue, ShapeOfGather,
       RunGather},
      {"GatherNd", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfGatherNd, RunGatherNd},
      {"Select", Takes(kBoolean, kData, kData).Gives(kData), kAnyValue, ShapeOfSelect, RunSelect},
      {"SelectV2", Takes(kBoolean, kData, kData).Gives(kData), kAnyValue, ShapeOfBroadcastInputs,
       RunBroadcastSelect},
  };
}

}  // namespace opcompat::kernels
