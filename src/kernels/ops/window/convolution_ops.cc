#include <algorithm>
#include <cstdint>
#include <optional>

#include "kernels/core/matrix_product.h"
#include "kernels/core/take.h"
#include "kernels/inputs/slides.h"
#include "kernels/judge/sliding.h"
#include "kernels/op_family.h"
#include "kernels/ops/window/window.h"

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
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Shape WindowOf(const Array& filter, const Shape& image) {
  Require(filter.rank() == 4, "the filter must have rank 4");
  if (filter.elements.empty()) throw UnspecifiedCall("an empty filter");
  Require(image[3] % filter.shape[2] == 0, "the filter has the wrong depth");
  if (image[3] != filter.shape[2]) throw UnspecifiedCall("a grouped convolution");
  return Part(filter.shape, 0, 2);
}

Array Convolution(const Call& call) {
  const Array input = ChannelsLast(call.node, call[0]), &filter = call[1];
  const Sliding sliding(call.node, input.shape, WindowOf(filter, input.shape));
  const auto element = [&](const Index& place) {
    Summation total(input.dtype);
    for (std::int64_t channel = 0; channel < input.shape[3]; ++channel) {
      sliding.ForEachTap(place, channel, [&](const Index& pixel, const Index& tap) {
        total.AddProduct(input.At(pixel).value,
                         filter.At({tap[0], tap[1], channel, place[3]}).value);
      });
    }
    return total.Sum();
  };
  return InLayoutOf(call.node, Build(input.dtype, sliding.OutputShape(filter.shape[3]), element));
}

Array DepthwiseConvolution(const Call& call) {
  const Array input = ChannelsLast(call.node, call[0]), &filter = call[1];
  const Sliding sliding(call.node, input.shape, WindowOf(filter, input.shape));
  const std::int64_t multiplier = filter.shape[3];
  const auto element = [&](const Index& place) {
    Summation total(input.dtype);
    sliding.ForEachTap(place, place[3] / multiplier, [&](const Index& pixel, const Index& tap) {
      total.AddProduct(input.At(pixel).value,
                       filter.At({tap[0], tap[1], pixel[3], place[3] % multiplier}).value);
    });
    return total.Sum();
  };
  const Shape shape = sliding.OutputShape(input.shape[3] * multiplier);
  return InLayoutOf(call.node, Build(input.dtype, shape, element));
}

Array ConvolutionInputGradient(const Call& call) {
  const Array &filter = call[1], gradient = ChannelsLast(call.node, call[2]);
  Shape image = IntegerVector(call[0]);
  if (image.size() == 2) throw UnspecifiedCall("only rows and columns are given");
  Require(image.size() == 4, "the input must have rank 4");
  if (Sliding::IsChannelsFirst(call.node)) image = {image[0], image[2], image[3], image[1]};
  std::vector<Summation> totals(NumElements(image), Summation(filter.dtype));
  const Sliding sliding(call.node, image, WindowOf(filter, image));
  Require(gradient.shape == sliding.OutputShape(filter.shape[3]), "the gradient's shape is wrong");
  ForEachIndex(gradient.shape, [&](const Index& place) {
    for (std::int64_t channel = 0; channel < image[3]; ++channel) {
      sliding.ForEachTap(place, channel, [&](const Index& pixel, const Index& tap) {
        totals[OffsetOf(pixel, image)].AddProduct(
            gradient.At(place).value, filter.At({tap[0], tap[1], channel, place[3]}).value);
      });
    }
  });
  const auto element = [&](const Index& pixel) { return totals[OffsetOf(pixel, image)].Sum(); };
  return InLayoutOf(call.node, Build(filter.dtype, image, element));
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

Shape FilterFor(const Slide& slide) {
  return {3, 2, slide.image[slide.is_channels_first ? 1 : 3], 2};
}

void ConvolutionCases(CaseSet& cases) {
  for (const Slide& slide : Slides()) {
    for (const Fill fill : {Fill::kOrdinary, Fill::kWhole}) {
      cases.Add({Data(slide.image, fill), Data(FilterFor(slide), fill)}, slide.attrs);
    }
  }
  const Attrs plain = Slides()[0].attrs;
  cases.Add({Data({1, 2, 3, 19}), Data({1, 1, 19, 3})}, plain);
  cases.Add({Data({1, 4, 4, 3}), Data({3, 2, 2, 2})}, plain);
  cases.RepeatWithEachFlagFlipped({"use_cudnn_on_gpu"});
}

void InputGradientCases(CaseSet& cases) {
  for (const Slide& slide : Slides()) {
    const Shape gradient = judge::Inserted(judge::Inserted(slide.places, 0, slide.image[0]),
                                           slide.is_channels_first ? 1 : 3, 2);
    const Input sizes = Values({4}, {slide.image.begin(), slide.image.end()});
    for (const Fill fill : {Fill::kOrdinary, Fill::kWhole}) {
      cases.Add({sizes, Data(FilterFor(slide), fill), Data(gradient, fill)}, slide.attrs);
    }
  }
  cases.RepeatWithEachFlagFlipped({"use_cudnn_on_gpu"});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ConvolutionOps() {
  // On complex numbers the gradient would need a convention for conjugating the filter.
  constexpr Domain kDifferentiable{kReals, kCompact | kComplexes, "numbers"};
  return {
      {"Conv2D", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfConv2D, RunConv2D,
       inputs::ConvolutionCases, Judged(judge::Convolution)},
      {"DepthwiseConv2dNative", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfDepthwise,
       RunDepthwise, inputs::ConvolutionCases, Judged(judge::DepthwiseConvolution)},
      {"Conv2DBackpropInput", Takes(kIndices, kData, kData).Gives(kData), kDifferentiable,
       ShapeOfBackpropInput, RunBackpropInput, inputs::InputGradientCases,
       Judged(judge::ConvolutionInputGradient)},
  };
}

}  // namespace opcompat::kernels
