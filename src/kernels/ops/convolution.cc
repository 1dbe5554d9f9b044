#include <cstdint>

#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/matrix_product.h"
#include "kernels/ops/window.h"

// A convolution gathers each window's elements into a row, and multiplies the rows by the filter:
// one matrix product for each group of channels.
namespace opcompat::kernels {
namespace {

enum FilterAxis { kFilterHeight, kFilterWidth, kFilterInputs, kFilterOutputs };

// `image` is NHWC.
Window FilterWindow(const OpNode& node, const Shape& image, const Shape& filter) {
  const Window window =
      PlanWindow(node, image, {1, filter[kFilterHeight], filter[kFilterWidth], 1});
  if (window[kDepth].stride != 1 || window[kDepth].dilation != 1) {
    throw InvalidInput("the stride and dilation along the depth must be 1");
  }
  return window;
}

// An image deeper than the filter is convolved in groups of channels.
std::int64_t GroupCount(const Shape& image, const Shape& filter) {
  if (filter[kFilterInputs] == 0 || image[kDepth] == 0) {
    throw InvalidInput("the depths of the input and of the filter must be positive");
  }
  const std::int64_t groups = DivideSize(image[kDepth], filter[kFilterInputs], "the input's depth");
  DivideSize(filter[kFilterOutputs], groups, "the output's depth");
  return groups;
}

Shape ConvolvedShape(const OpNode& node, const Shape& image, const Shape& filter) {
  GroupCount(image, filter);
  return Chain(Head(OutputSizes(FilterWindow(node, image, filter)), 3), {filter[kFilterOutputs]});
}

Shapes ShapeOfConv2D(const ShapeContext& context) {
  const ImageLayout layout(context.node());
  const Shape image = layout.ToNhwc(context.WithRank(0, layout.rank()));
  return {layout.FromNhwc(ConvolvedShape(context.node(), image, context.WithRank(1, 4)))};
}

Shapes ShapeOfDepthwise(const ShapeContext& context) {
  const ImageLayout layout(context.node());
  const Shape image = layout.ToNhwc(context.WithRank(0, layout.rank()));
  const Shape filter = context.WithRank(1, 4);
  const std::int64_t depth =
      MergeSizes(image[kDepth], filter[kFilterInputs], "the depths of the input and of the filter");
  Shape output = OutputSizes(FilterWindow(context.node(), image, filter));
  output[kDepth] = MultiplySizes(depth, filter[kFilterOutputs]);
  return {layout.FromNhwc(output)};
}

Shapes ShapeOfBackpropInput(const ShapeContext& context) {
  const ImageLayout layout(context.node());
  const Shape filter = context.WithRank(1, 4);
  const Shape gradient = layout.ToNhwc(context.WithRank(2, layout.rank()));
  const Shape sizes = context.ShapeConstant(0).value_or(*UnknownDims(layout.rank()));
  if (sizes.size() != 2 && RankOf(sizes) != layout.rank()) {
    throw InvalidInput("{} must hold 2 or {} sizes, not {}", context.Name(0), layout.rank(),
                       sizes.size());
  }
  Shape image = sizes.size() == 2 ? Shape{kUnknownSize, sizes[0], sizes[1], filter[kFilterInputs]}
                                  : layout.ToNhwc(sizes);
  image[kBatch] = MergeShapes(ConvolvedShape(context.node(), image, filter), gradient,
                              "the NHWC shapes of the convolution and of its gradient")
                      ->front();
  return {layout.FromNhwc(image)};
}

struct Taps {
  // For each position of the result and each tap, the position in the image.
  Indices positions;
  std::int64_t count;
};

// `weights` is [groups, taps * channels in, channels out], where channels are those of a group.
Tensor ApplyFilter(const Tensor& image, const Taps& down, const Taps& across,
                   const Tensor& weights) {
  const std::int64_t batch = image.shape[kBatch];
  const std::int64_t height = std::ssize(down.positions) / down.count;
  const std::int64_t width = std::ssize(across.positions) / across.count;
  const std::int64_t groups = weights.shape[0];
  const Tensor windows = Reshaped(
      TakeGrid(image,
               {Sequence(batch), down.positions, across.positions, Sequence(image.shape[kDepth])}),
      {batch, height, down.count, width, across.count, groups, image.shape[kDepth] / groups});
  const Tensor rows = Reshaped(Transposed(windows, {5, 0, 1, 3, 2, 4, 6}),
                               {groups, batch * height * width, weights.shape[1]});
  return Reshaped(Transposed(MatrixProducts(rows, weights, image.dtype), {1, 0, 2}),
                  {batch, height, width, groups * weights.shape[2]});
}

// As [taps, channels in, groups, channels out].
Tensor GroupedFilter(const Tensor& filter, std::int64_t groups) {
  return Reshaped(filter, {ProductOf(Head(filter.shape, 2)), filter.shape[kFilterInputs], groups,
                           filter.shape[kFilterOutputs] / groups});
}

// `order` puts the groups first, then the taps and the channels that are summed over.
Tensor WeightMatrices(const Tensor& grouped, const Indices& order) {
  const Shape shape = Permuted(grouped.shape, order);
  return Reshaped(Transposed(grouped, order), {shape[0], shape[1] * shape[2], shape[3]});
}

Tensors Convolve(const KernelContext& context, const Tensor& filter) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const ImageLayout layout(context.node);
  const Tensor image = layout.ToNhwc(context.inputs[0]);
  const Window window = FilterWindow(context.node, image.shape, filter.shape);
  const Tensor grouped = GroupedFilter(filter, GroupCount(image.shape, filter.shape));
  return {layout.FromNhwc(ApplyFilter(image, {window[kHeight].InputsRead(), window[kHeight].taps},
                                      {window[kWidth].InputsRead(), window[kWidth].taps},
                                      WeightMatrices(grouped, {2, 0, 1, 3})))};
}

Tensors RunConv2D(const KernelContext& context) { return Convolve(context, context.inputs[1]); }

// Each channel is a group of its own.
Tensors RunDepthwise(const KernelContext& context) {
  const Tensor& filter = context.inputs[1];
  const Shape shape = Chain(Head(filter.shape, 2), {1, ProductOf(Tail(filter.shape, 2))});
  return Convolve(context, Reshaped(filter, shape));
}

Tensors RunBackpropInput(const KernelContext& context) {
  const ImageLayout layout(context.node);
  const Tensor& filter = context.inputs[1];
  const Shape image = layout.ToNhwc(context.shape());
  const Window window = FilterWindow(context.node, image, filter.shape);
  const Tensor grouped = GroupedFilter(filter, GroupCount(image, filter.shape));
  return {layout.FromNhwc(ApplyFilter(layout.ToNhwc(context.inputs[2]),
                                      {window[kHeight].OutputsReading(), window[kHeight].taps},
                                      {window[kWidth].OutputsReading(), window[kWidth].taps},
                                      WeightMatrices(grouped, {2, 0, 3, 1})))};
}

}  // namespace

OpSpecs ConvolutionOps() {
  // On complex numbers the gradient would need a convention for conjugating the filter.
  constexpr Domain kDifferentiable{kReals, kCompact | kComplexes, "numbers"};
  return {
      {"Conv2D", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfConv2D, RunConv2D},
      {"DepthwiseConv2dNative", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfDepthwise,
       RunDepthwise},
      {"Conv2DBackpropInput", Takes(kIndices, kData, kData).Gives(kData), kDifferentiable,
       ShapeOfBackpropInput, RunBackpropInput},
  };
}

}  // namespace opcompat::kernels
