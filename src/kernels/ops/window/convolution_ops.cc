#include "kernels/op_family.h"
#include "kernels/ops/window/convolution.h"
#include "kernels/ops/window/convolution_cases.h"
#include "kernels/ops/window/sliding.h"
#include "registry/attr_value.h"

namespace opcompat::kernels {
namespace {

// The shape of the filter of the grouped convolution that does the same.
Shape GroupedFilterShape(ConvolutionKind kind, const Shape& filter) {
  return kind.is_depthwise ? Chain(Head(filter, 2), {1, ProductOf(Tail(filter, 2))}) : filter;
}

Shape ShapeOfResult(ConvolutionKind kind, const WindowLayout& layout, Shape images, Shape filter) {
  if (kind.is_depthwise) {
    filter[2] = MergeSizes(images.back(), filter[2], "the depths of the input and of the filter");
    // The depth may be anything, even 0.
    images.back() = 1;
  }
  return ConvolvedShape(layout, images, GroupedFilterShape(kind, filter));
}

template <const ConvolutionKind& kKind>
Shapes ShapeOfConvolution(const ShapeContext& context) {
  const WindowLayout layout(context.node(), kKind.spatial_axes);
  return {layout.FromChannelsLast(ShapeOfResult(kKind, layout, layout.ImagesAt(context, 0),
                                                context.WithRank(1, kKind.spatial_axes + 2)))};
}

template <const ConvolutionKind& kKind>
Shapes ShapeOfImagesGradient(const ShapeContext& context) {
  const WindowLayout layout(context.node(), kKind.spatial_axes);
  const Shape filter = context.WithRank(1, kKind.spatial_axes + 2);
  // For a plain 2-D convolution, the height and width are enough.
  const Shape sizes = context.ShapeConstant(0).value_or(Shape{});
  Shape images = &kKind == &kPlanarConvolution && sizes.size() == 2
                     ? Shape{kUnknownSize, sizes[0], sizes[1], filter[2]}
                     : layout.SizesAt(context, 0);
  images[0] = MergeWithGradient(ShapeOfResult(kKind, layout, images, filter),
                                layout.ImagesAt(context, 2))[0];
  return {layout.FromChannelsLast(images)};
}

template <const ConvolutionKind& kKind>
Shapes ShapeOfFilterGradient(const ShapeContext& context) {
  const WindowLayout layout(context.node(), kKind.spatial_axes);
  const Shape filter = *MergeShapes(context.ShapeConstant(1), UnknownDims(kKind.spatial_axes + 2),
                                    "the given and the expected shape of the filter");
  MergeWithGradient(ShapeOfResult(kKind, layout, layout.ImagesAt(context, 0), filter),
                    layout.ImagesAt(context, 2));
  return {filter};
}

template <const ConvolutionKind& kKind>
Tensors RunConvolution(const KernelContext& context) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const WindowLayout layout(context.node, kKind.spatial_axes);
  const Tensor& filter = context.inputs[1];
  return {layout.FromChannelsLast(
      Convolve(layout, layout.ToChannelsLast(context.inputs[0]),
               Reshaped(filter, GroupedFilterShape(kKind, filter.shape)), context.dtype()))};
}

template <const ConvolutionKind& kKind>
Tensors RunImagesGradient(const KernelContext& context) {
  const WindowLayout layout(context.node, kKind.spatial_axes);
  const Tensor& filter = context.inputs[1];
  return {layout.FromChannelsLast(
      ConvolutionImagesGradient(layout, layout.ToChannelsLast(context.shape()),
                                Reshaped(filter, GroupedFilterShape(kKind, filter.shape)),
                                layout.ToChannelsLast(context.inputs[2])))};
}

template <const ConvolutionKind& kKind>
Tensors RunFilterGradient(const KernelContext& context) {
  const WindowLayout layout(context.node, kKind.spatial_axes);
  return {Reshaped(ConvolutionFilterGradient(layout, layout.ToChannelsLast(context.inputs[0]),
                                             GroupedFilterShape(kKind, context.shape()),
                                             layout.ToChannelsLast(context.inputs[2])),
                   context.shape())};
}

// Conv's dilations may be empty, since no default would suit every rank.
OpNode WithDilations(OpNode node) {
  if (node.Ints("dilations").empty()) {
    node.attrs["dilations"] = IntListAttr(Indices(node.Ints("strides").size(), 1));
  }
  return node;
}

Shape WithOneBatchAxis(const Shape& shape, Int batch_axes) {
  return Chain({ProductOf(Head(shape, batch_axes))}, Tail(shape, batch_axes));
}

Shapes ShapeOfConv(const ShapeContext& context) {
  const OpNode node = WithDilations(context.node());
  Choice(node, "data_format", {"CHANNELS_LAST", "CHANNELS_FIRST"});
  const int rank = RankOf(node.Ints("strides"));
  if (rank < 3 || rank > 5) throw InvalidInput("'strides' must have 3 to 5 values, not {}", rank);
  const Int batch_axes = AtLeast(node.Int("batch_dims"), 1, "attr 'batch_dims'");
  const Shape own = context.WithRank(0, RankOf(*UnknownDims(AddSizes(batch_axes, rank - 1))));
  const WindowLayout layout(node, rank - 2);
  const Shape images = layout.ToChannelsLast(WithOneBatchAxis(own, batch_axes));
  const Shape filter = context.WithRank(1, rank);
  const Int groups = AtLeast(node.Int("groups"), 1, "attr 'groups'");
  MergeSizes(DivideSize(images.back(), groups, "the input's depth"), filter[rank - 2],
             "the depths of a group and of the filter");
  const Shape result = layout.FromChannelsLast(ConvolvedShape(layout, images, filter));
  return {Chain(Head(own, batch_axes), Tail(result, 1))};
}

Tensors RunConv(const KernelContext& context) {
  const OpNode node = WithDilations(context.node);
  const Tensor& own = context.inputs[0];
  const Tensor images = Reshaped(own, WithOneBatchAxis(own.shape, node.Int("batch_dims")));
  const WindowLayout layout(node, images.shape);
  const Tensor result =
      Convolve(layout, layout.ToChannelsLast(images), context.inputs[1], context.dtype());
  return {Reshaped(layout.FromChannelsLast(result), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Of `images`, `filter` and `result`, the one that is `computed` needs no elements. A computed
// `result` needs no shape either.
Array SumsOfProducts(const OpNode& node, ConvolutionKind kind, ConvolutionPart computed,
                     const Array& images, const Array& filter, const Array& result) {
  const std::int64_t axes = kind.spatial_axes, depth = images.shape.back();
  Require(filter.rank() == axes + 2, "the filter has the wrong rank");
  if (NumElements(filter.shape) == 0 || depth <= 0) throw UnspecifiedCall("there are no channels");
  const std::int64_t rows = filter.shape[axes], columns = filter.shape[axes + 1];
  Require(kind.is_depthwise ? depth == rows : depth % rows == 0, "the filter has the wrong depth");
  const std::int64_t channels = kind.is_depthwise ? depth * columns : columns;
  const std::int64_t groups = kind.is_depthwise ? depth : depth / rows;
  Require(channels % groups == 0, "the groups do not divide the result's depth");

  const Sliding pixels(node, Replaced(images.shape, axes + 1, 1), Part(filter.shape, 0, axes));
  const Shape result_shape = Replaced(pixels.places(), axes + 1, channels);
  Require(computed == ConvolutionPart::kResult || result.shape == result_shape,
          "the gradient has the wrong shape");
  Array sums{images.dtype, computed == ConvolutionPart::kResult   ? result_shape
                           : computed == ConvolutionPart::kImages ? images.shape
                                                                  : filter.shape};
  std::vector<Summation> totals(NumElements(sums.shape), Summation(sums.dtype));
  const std::int64_t inputs = depth / groups, outputs = channels / groups;
  pixels.ForEachTap([&](const WindowTap& tap) {
    for (std::int64_t from = 0; from < depth; ++from) {
      for (std::int64_t to = from / inputs * outputs; to < (from / inputs + 1) * outputs; ++to) {
        const std::int64_t x = tap.element * depth + from, y = tap.place * channels + to;
        const std::int64_t w = (tap.tap * rows + from % rows) * columns + to % columns;
        if (computed == ConvolutionPart::kResult) {
          totals[y].AddProduct(images.elements[x].value, filter.elements[w].value);
        } else if (computed == ConvolutionPart::kImages) {
          totals[x].AddProduct(filter.elements[w].value, result.elements[y].value);
        } else {
          totals[w].AddProduct(images.elements[x].value, result.elements[y].value);
        }
      }
    }
  });
  sums.elements.reserve(totals.size());
  for (const Summation& total : totals) sums.elements.push_back(total.Sum());
  return sums;
}

Definition Convolution(ConvolutionKind kind, ConvolutionPart computed) {
  return Single([=](const Call& call) {
    const OpNode& node = call.node;
    const std::int64_t rank = kind.spatial_axes + 2;
    const Array gradient =
        computed == ConvolutionPart::kResult ? Array{} : ChannelsLast(node, call[2], rank);
    if (computed == ConvolutionPart::kImages) {
      const Index sizes = IntegerVector(call[0]);
      const bool is_short = sizes.size() == 2 && call[1].rank() == 4 && !kind.is_depthwise;
      const Array images{gradient.dtype,
                         is_short ? Shape{gradient.shape[0], sizes[0], sizes[1], call[1].shape[2]}
                                  : ChannelsLast(node, sizes, rank)};
      return InLayoutOf(node, SumsOfProducts(node, kind, computed, images, call[1], gradient));
    }
    const Array images = ChannelsLast(node, call[0], rank);
    if (computed == ConvolutionPart::kResult)
      return InLayoutOf(node, SumsOfProducts(node, kind, computed, images, call[1], {}));
    const Array filter{images.dtype, IntegerVector(call[1])};
    return SumsOfProducts(node, kind, computed, images, filter, gradient);
  });
}

Array ConvolutionOfAnyRank(const Call& call) {
  const Array& filter = call[1];
  const std::int64_t batch_axes = call.node.Int("batch_dims"), groups = call.node.Int("groups");
  Require(filter.rank() >= 3 && filter.rank() <= 5, "there must be 1 to 3 spatial axes");
  Require(batch_axes > 0 && groups > 0, "batch_dims and groups must be positive");
  Require(call[0].rank() == batch_axes + filter.rank() - 1, "the input has the wrong rank");
  const Shape batch = Part(call[0].shape, 0, batch_axes);
  Array images = call[0];
  images.shape = Joined({NumElements(batch)}, From(images.shape, batch_axes));
  images = ChannelsLast(call.node, images, filter.rank());
  const ConvolutionKind kind{static_cast<int>(filter.rank() - 2), false};
  Array result = InLayoutOf(
      call.node, SumsOfProducts(call.node, kind, ConvolutionPart::kResult, images, filter, {}));
  Require(images.shape.back() % groups == 0 && filter.shape.back() % groups == 0,
          "the groups do not divide the channels");
  if (images.shape.back() / groups != filter.shape[kind.spatial_axes])
    throw UnspecifiedCall("the attr groups and the filter's depth disagree");
  result.shape = Joined(batch, From(result.shape, 1));
  return result;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {
namespace {

// The records of a convolution, and of its gradients by the images and by the filter.
template <const ConvolutionKind& kKind>
OpSpecs ConvolutionTrio(std::string_view result, std::string_view images, std::string_view filter) {
  // On complex numbers a gradient would need a convention for conjugating.
  constexpr Domain kDifferentiable{kReals, kCompact | kComplexes, "numbers"};
  OpSpecs specs{{result, Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfConvolution<kKind>,
                 RunConvolution<kKind>},
                {images, Takes(kIndices, kData, kData).Gives(kData), kDifferentiable,
                 ShapeOfImagesGradient<kKind>, RunImagesGradient<kKind>},
                {filter, Takes(kData, kIndices, kData).Gives(kData), kDifferentiable,
                 ShapeOfFilterGradient<kKind>, RunFilterGradient<kKind>}};
  for (const ConvolutionPart computed :
       {ConvolutionPart::kResult, ConvolutionPart::kImages, ConvolutionPart::kFilter}) {
    OpSpec& spec = specs[static_cast<std::size_t>(computed)];
    spec.cases = inputs::ConvolutionCases(kKind, computed);
    spec.check = Judged(judge::Convolution(kKind, computed));
  }
  return specs;
}

}  // namespace

OpSpecs ConvolutionOps() {
  OpSpecs specs{{"Conv", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfConv, RunConv,
                 inputs::ConvCases, Judged(judge::ConvolutionOfAnyRank)}};
  for (const OpSpecs& trio : {ConvolutionTrio<kPlanarConvolution>("Conv2D", "Conv2DBackpropInput",
                                                                  "Conv2DBackpropFilter"),
                              ConvolutionTrio<kDepthwiseConvolution>(
                                  "DepthwiseConv2dNative", "DepthwiseConv2dNativeBackpropInput",
                                  "DepthwiseConv2dNativeBackpropFilter"),
                              ConvolutionTrio<kVolumeConvolution>("Conv3D", "Conv3DBackpropInputV2",
                                                                  "Conv3DBackpropFilterV2")}) {
    specs.insert(specs.end(), trio.begin(), trio.end());
  }
  return specs;
}

}  // namespace opcompat::kernels
