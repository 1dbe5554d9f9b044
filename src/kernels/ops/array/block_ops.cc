#include "kernels/core/algorithms/image_layout.h"
#include "kernels/op_family.h"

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

// The older ops take the side of a square block as an attr, and so have one input fewer.
Shape SquareBlock(const OpNode& node) { return Shape(2, BlockSize(node)); }

// Absent unless the input's rank and the number of blocked axes are known.
std::optional<Blocking> BlockingOf(const ShapeContext& context) {
  const int last = context.input_count() - 1;
  if (last == 1) context.WithRank(0, 4);
  const MaybeShape block = context.WithOneEntryAnAxis(
      last, last == 1 ? SquareBlock(context.node()) : context.ShapeConstant(1), true);
  if (!block) return std::nullopt;
  if (ProductOf(*block) == 0)
    throw InvalidInput("each size in {} must be positive", context.Name(1));
  const std::optional<Indices> margins = context.Constant(last);
  for (const std::int64_t margin : margins.value_or(Indices{}))
    AtLeast(margin, 0, "each value of " + context.Name(last));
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
  const Shape block =
      context.inputs.size() == 2 ? SquareBlock(context.node) : IndicesIn(context.inputs[1]);
  const Indices margins = IndicesIn(context.inputs.back());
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
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Pairs the elements of a tensor in space with those of one whose batch holds the block offsets.
struct Blocks {
  Shape block;
  Margins margins;

  explicit Blocks(const Call& call)
      : block(IntegerVector(call[1])), margins(MarginsOf(call[2], std::ssize(block))) {
    Require(NumElements(block) > 0 && call[0].rank() > std::ssize(block), "the block is wrong");
  }

  Index InSpace(const Index& in_batch, std::int64_t space_batch) const {
    Index index = Replaced(in_batch, 0, in_batch[0] % space_batch);
    std::int64_t offsets = in_batch[0] / space_batch;
    for (std::size_t axis = block.size(); axis-- > 0; offsets /= block[axis]) {
      index[axis + 1] =
          in_batch[axis + 1] * block[axis] + offsets % block[axis] - margins.before[axis];
    }
    return index;
  }
};

Array SpaceToBatch(const Call& call) {
  const Array& input = call[0];
  const Blocks blocks(call);
  Shape shape = Replaced(input.shape, 0, input.shape[0] * NumElements(blocks.block));
  const Shape padded = blocks.margins.Around(Part(input.shape, 1, std::ssize(blocks.block) + 1));
  for (std::size_t axis = 0; axis < padded.size(); ++axis) {
    Require(padded[axis] % blocks.block[axis] == 0, "the block does not divide the padded input");
    shape[axis + 1] = padded[axis] / blocks.block[axis];
  }
  return Build(input.dtype, shape, [&](const Index& index) {
    const Index source = blocks.InSpace(index, input.shape[0]);
    return IsInside(source, input.shape) ? input.At(source) : Element{};
  });
}

Array BatchToSpace(const Call& call) {
  const Array& input = call[0];
  const Blocks blocks(call);
  Require(input.shape[0] % NumElements(blocks.block) == 0, "the block does not divide the batch");
  Shape space = blocks.block;
  std::ranges::transform(space, From(input.shape, 1), space.begin(), std::multiplies());
  const Shape shape = Joined(
      Inserted(blocks.margins.Around(space, -1), 0, input.shape[0] / NumElements(blocks.block)),
      From(input.shape, std::ssize(space) + 1));
  Array output{input.dtype, shape, std::vector<Element>(NumElements(shape))};
  ForEachIndex(input.shape, [&](const Index& index) {
    const Index target = blocks.InSpace(index, shape[0]);
    if (IsInside(target, shape)) output.At(target) = input.At(index);
  });
  return output;
}

// The older form of the op `general`, for images and square blocks.
Definition WithSquareBlock(std::string_view general) {
  return [=](const Call& call) {
    Require(call[0].rank() == 4, "the input must have rank 4");
    const Array block = Filled(pb::DT_INT64, {2}, Position(call.node.Int("block_size")));
    return ResultOf(general, {}, {call[0], block, call[1]});
  };
}

// Both directions swap the two middle axes of six: batch, row, (a, b), column in block, channel.
Definition DepthShuffle(bool to_depth) {
  return Single([=](const Call& call) {
    const std::int64_t block = call.node.Int("block_size");
    const std::string format = call.node.String("data_format", "NHWC");
    if (format != "NHWC" && format != "NCHW") throw UnspecifiedCall("an unknown layout");
    Require(call[0].rank() == 4 && block >= 2, "the input must have rank 4");
    Array array = format == "NCHW" ? Transposed(call[0], {0, 2, 3, 1}) : call[0];
    const std::int64_t batch = array.shape[0], rows = array.shape[1], columns = array.shape[2],
                       depth = array.shape[3], area = block * block;
    Require(to_depth ? rows % block == 0 && columns % block == 0 : depth % area == 0,
            "the block does not divide the input");
    array.shape = to_depth ? Shape{batch, rows / block, block, columns / block, block, depth}
                           : Shape{batch, rows, columns, block, block, depth / area};
    array = Transposed(array, {0, 1, 3, 2, 4, 5});
    array.shape = to_depth ? Shape{batch, rows / block, columns / block, depth * area}
                           : Shape{batch, rows * block, columns * block, depth / area};
    return format == "NCHW" ? Transposed(array, {0, 3, 1, 2}) : array;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void SpaceToBatchNDCases(CaseSet& cases) {
  cases.Add({EdgeData({2, 3, 5, 2}), Vector({2, 3}), Matrix(2, {0, 1, 1, 0})});
  cases.Add({Data({1, 4}), Vector({2}), Matrix(2, {0, 0})});
  cases.Add({Data({1, 3}), Vector({2}), Matrix(2, {0, 0})});
}

void BatchToSpaceNDCases(CaseSet& cases) {
  cases.Add({EdgeData({12, 2, 1, 2}), Vector({2, 3}), Matrix(2, {0, 1, 1, 0})});
  cases.Add({Data({2, 3}), Vector({2}), Matrix(2, {0, 0})});
  cases.Add({Data({3, 3}), Vector({2}), Matrix(2, {0, 0})});
}

void SpaceToBatchCases(CaseSet& cases) {
  cases.Add({EdgeData({2, 3, 5, 2}), Matrix(2, {0, 1, 1, 0})}, {{"block_size", 2}});
  cases.Add({Data({1, 3, 2, 1}), Matrix(2, {0, 0, 3, 1})}, {{"block_size", 3}});
  cases.Add({Data({0, 2, 2, 1}), Matrix(2, {0, 0, 0, 0})}, {{"block_size", 2}});
  cases.Add({Data({1, 3, 2, 1}), Matrix(2, {0, 0, 0, 0})}, {{"block_size", 2}});
  cases.Add({Data({1, 2, 2}), Matrix(2, {0, 0, 0, 0})}, {{"block_size", 2}});
}

void BatchToSpaceCases(CaseSet& cases) {
  cases.Add({EdgeData({8, 2, 3, 2}), Matrix(2, {0, 1, 1, 0})}, {{"block_size", 2}});
  cases.Add({Data({9, 1, 2, 1}), Matrix(2, {0, 0, 3, 1})}, {{"block_size", 3}});
  cases.Add({Data({4, 1, 1, 1}), Matrix(2, {1, 1, 0, 0})}, {{"block_size", 2}});
  cases.Add({Data({6, 1, 1, 1}), Matrix(2, {0, 0, 0, 0})}, {{"block_size", 2}});
  cases.Add({Data({4, 1, 1}), Matrix(2, {0, 0, 0, 0})}, {{"block_size", 2}});
}

void DepthToSpaceCases(CaseSet& cases) {
  cases.Add({EdgeData({2, 2, 4, 8})}, {{"block_size", 2}});
  cases.Add({Data({1, 3, 6, 9})}, {{"block_size", 3}});
  cases.Add({Data({1, 8, 2, 4})}, {{"block_size", 2}, {"data_format", "NCHW"}});
  cases.Add({Data({1, 3, 2, 3})}, {{"block_size", 2}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs BlockOps() {
  return {
      {"SpaceToDepth", Takes(kData).Gives(kData), kAnyValue, ShapeOfDepthMove<true>,
       RunDepthMove<true>, inputs::DepthToSpaceCases, Judged(judge::DepthShuffle(true))},
      {"DepthToSpace", Takes(kData).Gives(kData), kAnyValue, ShapeOfDepthMove<false>,
       RunDepthMove<false>, inputs::DepthToSpaceCases, Judged(judge::DepthShuffle(false))},
      {"SpaceToBatchND", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue,
       ShapeOfBatchMove<true>, RunSpaceToBatch, inputs::SpaceToBatchNDCases,
       Judged(judge::SpaceToBatch)},
      {"BatchToSpaceND", Takes(kData, kIndices, kIndices).Gives(kData), kAnyValue,
       ShapeOfBatchMove<false>, RunBatchToSpace, inputs::BatchToSpaceNDCases,
       Judged(judge::BatchToSpace)},
      {"SpaceToBatch", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfBatchMove<true>,
       RunSpaceToBatch, inputs::SpaceToBatchCases, ByLaw(judge::WithSquareBlock("SpaceToBatchND"))},
      {"BatchToSpace", Takes(kData, kIndices).Gives(kData), kAnyValue, ShapeOfBatchMove<false>,
       RunBatchToSpace, inputs::BatchToSpaceCases, ByLaw(judge::WithSquareBlock("BatchToSpaceND"))},
  };
}

}  // namespace opcompat::kernels
