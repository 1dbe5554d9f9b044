#include <cstdint>

#include "kernels/core/integers.h"
#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/image_layout.h"

// Ops that move blocks of space into the depth or the batch, and back.
namespace opcompat::kernels {
namespace {

std::int64_t BlockSize(const OpNode& node) {
  return AtLeast(node.Int("block_size"), 1, "attr 'block_size'");
}

template <bool kToDepth>
Shapes ShapeOfDepthMove(const ShapeContext& context) {
  const ImageLayout layout(context.node());
  Shape image = layout.ToNhwc(context.WithRank(0, layout.rank()));
  const std::int64_t block = BlockSize(context.node());
  const std::int64_t area = MultiplySizes(block, block);
  for (const int axis : {kHeight, kWidth}) {
    image[axis] = kToDepth
                      ? DivideSize(image[axis], block, axis == kHeight ? "the height" : "the width")
                      : MultiplySizes(image[axis], block);
  }
  image[kDepth] =
      kToDepth ? MultiplySizes(image[kDepth], area) : DivideSize(image[kDepth], area, "the depth");
  return {layout.FromNhwc(image)};
}

template <bool kToDepth>
Tensors RunDepthMove(const KernelContext& context) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const ImageLayout layout(context.node);
  const Tensor image = layout.ToNhwc(context.inputs[0]);
  const Shape result = layout.ToNhwc(context.shape());
  const std::int64_t block = BlockSize(context.node);
  const Shape& deep = kToDepth ? result : image.shape;
  const Shape spread{deep[kBatch], deep[kHeight], block,
                     deep[kWidth], block,         deep[kDepth] / block / block};
  const Indices swap{0, 1, 3, 2, 4, 5};
  const Tensor moved =
      Transposed(Reshaped(image, kToDepth ? spread : Permuted(spread, swap)), swap);
  return {layout.FromNhwc(Reshaped(moved, result))};
}

// The sizes of a block, and the padding or cropping before and after each of its axes.
struct Blocking {
  Shape block;
  Indices margins;
};

// Absent unless the input's rank and the number of blocked axes are known.
std::optional<Blocking> BlockingOf(const ShapeContext& context) {
  const MaybeShape block = context.WithOneEntryAnAxis(2, context.ShapeConstant(1), true);
  if (!block) return std::nullopt;
  if (ProductOf(*block) == 0)
    throw InvalidInput("each size in {} must be positive", context.Name(1));
  const std::optional<Indices> margins = context.Constant(2);
  for (const std::int64_t margin : margins.value_or(Indices{}))
    AtLeast(margin, 0, "each value of " + context.Name(2));
  if (!context.WithRankAtLeast(0, RankOf(*block) + 1)) return std::nullopt;
  return Blocking{*block, margins.value_or(Indices(2 * block->size(), kUnknownSize))};
}

template <bool kToBatch>
Shapes ShapeOfBatchMove(const ShapeContext& context) {
  const std::optional<Blocking> blocking = BlockingOf(context);
  MaybeShape shape = context.WithRankAtLeast(0, 1);
  if (!blocking) return {shape ? UnknownDims(RankOf(*shape)) : shape};
  const std::int64_t volume = ProductOf(blocking->block);
  std::int64_t& batch = shape->front();
  batch = kToBatch ? MultiplySizes(batch, volume) : DivideSize(batch, volume, "the batch size");
  for (std::size_t i = 0; i < blocking->block.size(); ++i) {
    std::int64_t& size = (*shape)[i + 1];
    const std::int64_t margin = AddSizes(blocking->margins[2 * i], blocking->margins[2 * i + 1]);
    if constexpr (kToBatch) {
      size = DivideSize(AddSizes(size, margin), blocking->block[i], "a padded size");
    } else {
      size = MultiplySizes(size, blocking->block[i]);
      size = IsKnown(size) && IsKnown(margin) ? AtLeast(size, margin, "a size to crop") - margin
                                              : kUnknownSize;
    }
  }
  return {shape};
}

// For each element of a tensor in batch form, its offset in the space form, or kPadding.
Indices SpaceOffsets(const KernelContext& context, const Shape& space, const Shape& batched) {
  const Shape block = IndicesIn(context.inputs[1]);
  const Indices margins = IndicesIn(context.inputs[2]);
  const std::int64_t inner = ProductOf(Tail(space, RankOf(block) + 1));
  const std::int64_t image_size = ProductOf(Tail(batched, 1));
  Indices offsets(NumElements(batched));
  for (std::int64_t i = 0; i < std::ssize(offsets); ++i) {
    std::int64_t position = i % image_size / inner;
    std::int64_t within_block = i / image_size / space[0];
    std::int64_t offset = i % inner;
    std::int64_t stride = inner;
    bool is_inside = true;
    for (std::size_t axis = block.size(); axis > 0 && is_inside; --axis) {
      const std::int64_t index = position % batched[axis] * block[axis - 1] +
                                 within_block % block[axis - 1] - margins[2 * (axis - 1)];
      is_inside = index >= 0 && index < space[axis];
      if (is_inside) offset += index * stride;
      stride *= space[axis];
      position /= batched[axis];
      within_block /= block[axis - 1];
    }
    offsets[i] = is_inside ? offset + i / image_size % space[0] * stride : kPadding;
  }
  return offsets;
}

Tensors RunSpaceToBatch(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  return {Take(input, SpaceOffsets(context, input.shape, context.shape()), context.shape())};
}

Tensors RunBatchToSpace(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Indices places = SpaceOffsets(context, context.shape(), input.shape);
  Indices offsets(NumElements(context.shape()));
  for (std::int64_t i = 0; i < std::ssize(places); ++i) {
    if (places[i] != kPadding) offsets[places[i]] = i;
  }
  return {Take(input, offsets, context.shape())};
}

}  // namespace

OpSpecs BlockOps() {
  return {
      {"SpaceToDepth", Takes(kData).Gives(kData), kAnyValue, ShapeOfDepthMove<true>,
       RunDepthMove<true>},
      {"DepthToSpace", Takes(kData).Gives(kData), kAnyValue, ShapeOfDepthMove<false>,
       RunDepthMove<false>},
      {"SpaceToBatchND", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue,
       ShapeOfBatchMove<true>, RunSpaceToBatch},
      {"BatchToSpaceND", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue,
       ShapeOfBatchMove<false>, RunBatchToSpace},
  };
}

}  // namespace opcompat::kernels
