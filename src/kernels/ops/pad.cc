#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfPad(const ShapeContext& context) {
  if (context.input_count() > 2) context.WithRank(2, 0);
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.shape(0), true);
  const std::optional<Indices> amounts = context.Constant(1);
  if (!shape || !amounts) return {shape ? UnknownDims(RankOf(*shape)) : shape};
  for (std::size_t i = 0; i < amounts->size(); ++i) {
    (*shape)[i / 2] = AddSizes((*shape)[i / 2], AtLeast((*amounts)[i], 0, "a padding"));
  }
  return {shape};
}

Tensors RunPad(const KernelContext& context) {
  const Tensor* fill = context.inputs.size() > 2 ? &context.inputs[2] : nullptr;
  return {Padded(context.inputs[0], IndicesIn(context.inputs[1]), fill)};
}

// 1 if the mirror does not repeat the element at the edge, else 0.
std::int64_t SkippedEdge(const OpNode& node) {
  return Choice(node, "mode", {"REFLECT", "SYMMETRIC"}) == "REFLECT" ? 1 : 0;
}

Shapes ShapeOfMirrorPad(const ShapeContext& context) {
  Shapes padded = ShapeOfPad(context);
  const Indices amounts = context.Constant(1).value_or(Indices{});
  for (std::size_t i = 0; context.shape(0) && i < amounts.size(); ++i) {
    const std::int64_t size = (*context.shape(0))[i / 2];
    if (IsKnown(size) &&
        amounts[i] > std::max<std::int64_t>(size - SkippedEdge(context.node()), 0)) {
      throw InvalidInput("an axis of size {} is too short to mirror {} elements", size, amounts[i]);
    }
  }
  return padded;
}

Tensors RunMirrorPad(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Indices amounts = IndicesIn(context.inputs[1]);
  const std::int64_t skipped = SkippedEdge(context.node);
  std::vector<Indices> grid(input.shape.size());
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    const std::int64_t size = input.shape[axis];
    const std::int64_t before = amounts[2 * axis];
    grid[axis] = Chain(Chain(Sequence(before, before - 1 + skipped, -1), Sequence(size)),
                       Sequence(amounts[2 * axis + 1], size - 1 - skipped, -1));
  }
  return {TakeGrid(input, grid)};
}

Shapes ShapeOfTile(const ShapeContext& context) {
  MaybeShape shape = context.WithOneEntryAnAxis(1, context.shape(0));
  const MaybeShape multiples = context.ShapeConstant(1);
  for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
    (*shape)[axis] = MultiplySizes((*shape)[axis], multiples ? (*multiples)[axis] : kUnknownSize);
  }
  return {shape};
}

Tensors RunTile(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  std::vector<Indices> grid = AllIndices(context.shape());
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    for (std::int64_t& index : grid[axis]) index %= input.shape[axis];
  }
  return {TakeGrid(input, grid)};
}

}  // namespace

OpSpecs PadOps() {
  return {
      {"Pad", Takes(kData, kIndices).MayTake(kData).Gives(kData), kAnyValue, ShapeOfPad, RunPad},
      {"PadV2", Takes(kData, kIndices, kData).Gives(kData), kAnyValue, ShapeOfPad, RunPad},
      {"MirrorPad", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfMirrorPad, RunMirrorPad},
      {"Tile", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfTile, RunTile},
  };
}

}  // namespace opcompat::kernels
