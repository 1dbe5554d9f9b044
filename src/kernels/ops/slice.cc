#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/strided_slice.h"

namespace opcompat::kernels {
namespace {

// A `size` of -1 takes all that follows `begin`.
std::int64_t SliceSize(std::int64_t whole, std::optional<std::int64_t> begin,
                       std::optional<std::int64_t> size) {
  const std::int64_t start = AtLeast(begin.value_or(0), 0, "the start of a slice");
  const std::int64_t least =
      std::max<std::int64_t>(AtLeast(size.value_or(0), -1, "a slice's size"), 0);
  if (IsKnown(whole) && AddSizes(start, least) > whole) {
    throw InvalidInput("a slice of size {} from {} does not fit an axis of size {}", least, start,
                       whole);
  }
  if (size != -1) return size.value_or(kUnknownSize);
  return begin && IsKnown(whole) ? whole - start : kUnknownSize;
}

Shapes ShapeOfSlice(const ShapeContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.WithOneEntryAnAxis(2, context.shape(0)));
  const std::optional<Indices> begins = context.VectorConstant(1);
  const std::optional<Indices> sizes = context.VectorConstant(2);
  for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
    const auto at = [&](const std::optional<Indices>& values) {
      return values ? std::optional((*values)[axis]) : std::nullopt;
    };
    (*shape)[axis] = SliceSize((*shape)[axis], at(begins), at(sizes));
  }
  return {shape};
}

Tensors RunSlice(const KernelContext& context) {
  std::vector<Indices> grid;
  for (const std::int64_t begin : IndicesIn(context.inputs[1])) {
    grid.push_back(Sequence(context.shape()[grid.size()], begin));
  }
  return {TakeGrid(context.inputs[0], grid)};
}

Shapes ShapeOfReverse(const ShapeContext& context) {
  const std::optional<Indices> axes = context.VectorConstant(1);
  if (axes && context.shape(0)) MarkAxes(*axes, RankOf(*context.shape(0)));
  return {context.shape(0)};
}

Tensors RunReverse(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  std::vector<Indices> grid = AllIndices(input.shape);
  for (const std::int64_t axis : IndicesIn(context.inputs[1])) {
    Indices& indices = grid[NormalizeAxis(axis, input.rank())];
    std::reverse(indices.begin(), indices.end());
  }
  return {TakeGrid(input, grid)};
}

Shapes ShapeOfReverseSequence(const ShapeContext& context) {
  const std::int64_t sequence = AtLeast(context.node().Int("seq_dim"), 0, "attr 'seq_dim'");
  const std::int64_t batch = AtLeast(context.node().Int("batch_dim", 0), 0, "attr 'batch_dim'");
  const std::int64_t length_count = context.WithRank(1, 1)[0];
  MaybeShape shape = context.WithRankAtLeast(0, 2);
  if (!shape) return {shape};
  MarkAxes({sequence, batch}, RankOf(*shape));
  (*shape)[batch] =
      MergeSizes((*shape)[batch], length_count, "the numbers of sequences and of lengths");
  for (const std::int64_t length : context.VectorConstant(1).value_or(Indices{})) {
    AtLeast(length, 0, "a sequence's length");
    if (IsKnown((*shape)[sequence])) AtLeast((*shape)[sequence], length, "the size of seq_dim");
  }
  return {shape};
}

Tensors RunReverseSequence(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Indices lengths = IndicesIn(context.inputs[1]);
  const std::int64_t sequence = context.node.Int("seq_dim");
  const std::int64_t step = ProductOf(Tail(input.shape, sequence + 1));
  const std::int64_t batch_step =
      ProductOf(Tail(input.shape, context.node.Int("batch_dim", 0) + 1));
  Indices offsets = Sequence(input.size());
  for (std::int64_t& offset : offsets) {
    const std::int64_t length = lengths[offset / batch_step % std::ssize(lengths)];
    const std::int64_t position = offset / step % input.shape[sequence];
    if (position < length) offset += (length - 1 - 2 * position) * step;
  }
  return {Take(input, offsets, input.shape)};
}

}  // namespace

OpSpecs SliceOps() {
  return {
      {"Slice", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue, ShapeOfSlice, RunSlice},
      {"StridedSlice", Takes(kData, kIndices, kIndices, kIndices).Gives(kData), kAnyValue,
       ShapeOfStridedSlice, RunStridedSlice},
      {"ReverseV2", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReverse, RunReverse},
      {"ReverseSequence", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReverseSequence,
       RunReverseSequence},
  };
}

}  // namespace opcompat::kernels
