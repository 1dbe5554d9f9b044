#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"

namespace opcompat::kernels {
namespace {

Tensors RunReshape(const KernelContext& context) {
  return {Reshaped(context.inputs[0], context.shape())};
}

Shapes ShapeOfReshape(const ShapeContext& context) {
  std::optional<Indices> sizes = context.VectorConstant(1);
  if (!sizes) return {context.ShapeConstant(1)};
  for (const std::int64_t size : *sizes) AtLeast(size, -1, "each size in " + context.Name(1));
  Shape given = *sizes;
  const std::size_t free_sizes = std::erase(given, -1);
  if (free_sizes > 1) throw InvalidInput("only one size in {} may be -1", context.Name(1));
  if (!context.shape(0)) return {sizes};
  Shape input = *context.shape(0);
  const std::int64_t count = ProductOf(input);
  if (free_sizes == 1) {
    // Beside a size of 0, the free size comes from the sizes that are not 0.
    if (std::erase(given, 0) > 0) std::erase(input, 0);
    *std::find(sizes->begin(), sizes->end(), -1) =
        DivideSize(ProductOf(input), ProductOf(given), "the number of elements");
  }
  MergeSizes(count, ProductOf(*sizes), "the numbers of elements before and after");
  return {sizes};
}

Shapes ShapeOfExpandDims(const ShapeContext& context) {
  const std::optional<std::int64_t> axis = context.SingleConstant(1);
  const MaybeShape& input = context.shape(0);
  if (!input) return {std::nullopt};
  if (!axis) return {UnknownDims(RankOf(*input) + 1)};
  return {WithAxis(*input, NormalizeAxis(*axis, RankOf(*input) + 1), 1)};
}

Shapes ShapeOfSqueeze(const ShapeContext& context) {
  const Indices axes = context.node().Ints("squeeze_dims");
  const MaybeShape& input = context.shape(0);
  if (!input) return {std::nullopt};
  std::vector<bool> is_named(input->size());
  for (const std::int64_t axis : axes) is_named[NormalizeAxis(axis, RankOf(*input))] = true;
  Shape shape;
  for (int axis = 0; axis < RankOf(*input); ++axis) {
    const std::int64_t size = (*input)[axis];
    if (axes.empty() && !IsKnown(size)) return {std::nullopt};
    if (is_named[axis] && IsKnown(size) && size != 1) {
      throw InvalidInput("axis {} has size {}, so it cannot be squeezed", axis, size);
    }
    if (axes.empty() ? size != 1 : !is_named[axis]) shape.push_back(size);
  }
  return {shape};
}

// As in TensorFlow, a negative axis counts from the end.
Indices AxisOrder(Indices order) {
  MarkAxes(order, RankOf(order));
  for (std::int64_t& axis : order) axis = NormalizeAxis(axis, RankOf(order));
  return order;
}

Shapes ShapeOfTranspose(const ShapeContext& context) {
  const MaybeShape input = context.WithOneEntryAnAxis(1, context.shape(0));
  const std::optional<Indices> order = context.VectorConstant(1);
  if (!input) return {input};
  return {order ? Permuted(*input, AxisOrder(*order)) : UnknownDims(RankOf(*input))};
}

Tensors RunTranspose(const KernelContext& context) {
  return {Transposed(context.inputs[0], AxisOrder(IndicesIn(context.inputs[1])))};
}

Shapes ShapeOfShape(const ShapeContext& context) {
  return {Shape{context.shape(0) ? RankOf(*context.shape(0)) : kUnknownSize}};
}

Tensors RunShape(const KernelContext& context) {
  return {IndexTensor(context.dtype(), context.shape(), context.inputs[0].shape)};
}

Shapes ShapeOfRank(const ShapeContext& /*context*/) { return {Shape{}}; }

Tensors RunRank(const KernelContext& context) {
  return {IndexTensor(context.dtype(), {}, {context.inputs[0].rank()})};
}

}  // namespace

OpSpecs ReshapeOps() {
  return {
      {"DeepCopy", Takes(kData).Gives(kData), kAnyValue, ShapeOfFirstInput, RunReshape},
      {"Reshape", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfReshape, RunReshape},
      {"ExpandDims", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfExpandDims, RunReshape},
      {"Squeeze", Takes(kData).Gives(kData), kAnyValue, ShapeOfSqueeze, RunReshape},
      {"Transpose", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfTranspose, RunTranspose},
      {"Shape", Takes(kData).Gives(kIndices), kAnyValue, ShapeOfShape, RunShape},
      {"Rank", Takes(kData).Gives(kIndices), kAnyValue, ShapeOfRank, RunRank},
  };
}

}  // namespace opcompat::kernels
