// The layers of neural networks: convolution, pooling, normalization, recurrence and quantization.

#include <algorithm>

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

bool HasZeroSize(const MaybeShape& shape) { return shape && std::ranges::count(*shape, 0) > 0; }

// Whether the window has a positive size and moves only along the spatial axes of images that are
// not empty. Only then do the import and the kernel agree.
bool IsPlainWindow(const RuleContext& context) {
  const std::string format = context.node().String("data_format", "");
  const bool is_channels_first = format.starts_with("NC") || format == "CHANNELS_FIRST";
  for (const std::string_view attr : {"ksize", "ksizes", "strides", "dilations", "rates"}) {
    const Indices values = context.node().Ints(attr);
    if (values.size() < 2) continue;
    if (values[0] != 1 || (is_channels_first ? values[1] : values.back()) != 1) return false;
    if (attr != "strides" && std::ranges::min(values) < 1) return false;
  }
  return format != "NCHW_VECT_C" &&
         std::ranges::none_of(context.partial_inputs(), [](const PartialInput& input) {
           return HasZeroSize(input.shape.dims);
         });
}

Shapes WindowAtImport(const RuleContext& context) {
  return IsPlainWindow(context) ? context.AsKernel() : Shapes{};
}

// A kernel gives an empty result if the window is a little too large, which the import refuses.
Shapes FittingWindowAtImport(const RuleContext& context) {
  Shapes outputs = WindowAtImport(context);
  if (!outputs.empty() && HasZeroSize(outputs[0])) {
    throw InvalidInput("the window is larger than the input, of shape {}",
                       Describe(context.shape(0)));
  }
  return outputs;
}

Shapes ConvAtImport(const RuleContext& context) {
  if (!context.shape(0) || !context.shape(1) || context.node().Int("batch_dims") < 1) return {};
  const int axes = RankOf(*context.shape(1)) - 2;
  if (axes != 2 && (axes != 3 || context.node().String("padding") == "EXPLICIT")) {
    throw InvalidInput("the filter must have 2 spatial axes, or 3 if the padding is not explicit");
  }
  return FittingWindowAtImport(context);
}

// The import swaps the dilations of the rows and the columns, so its shapes can be wrong.
Shapes Conv3DAtImport(const RuleContext& context) {
  const Indices dilations = context.node().Ints("dilations");
  const int rows = context.node().String("data_format", "") == "NCDHW" ? 3 : 2;
  if (dilations.size() == 5 && dilations[rows] != dilations[rows + 1]) return {};
  return FittingWindowAtImport(context);
}

// These compute their spatial sizes only if all that these depend on are known.
Shapes WholeWindowAtImport(const RuleContext& context) {
  const auto has_known_window = [](const PartialInput& input) {
    const MaybeShape& shape = input.shape.dims;
    return shape && IsFullyKnown(Tail(*shape, RankOf(*shape) > 3 ? 1 : 0));
  };
  return std::ranges::all_of(context.partial_inputs(), has_known_window) ? WindowAtImport(context)
                                                                         : Shapes{};
}

// A pool along the depth ignores the other strides.
Shapes MaxPoolAtRun(const RuleContext& context) {
  Shapes outputs = context.AsKernel();
  if (!IsPlainWindow(context)) outputs.clear();
  return outputs;
}

Shapes CheckPooledRank(const RuleContext& context) {
  context.WithRank(0, context.node().String("data_format") == "NCHW_VECT_C" ? 5 : 4);
  return {};
}

// The import compares the batch and the depth, but not the spatial sizes.
Shapes TransposedConvolutionAtImport(const RuleContext& context) {
  const int depth = context.node().String("data_format", "") == "NCHW" ? 1 : 3;
  const Shape gradient = context.WithRank(2, 4);
  const Shape filter = context.WithRank(1, 4);
  MergeSizes(gradient[depth], filter[3], "the depths of the filter's output and the gradient");
  Shape shape = context.SizesAt(0).value_or(*UnknownDims(4));
  if (RankOf(shape) == 2) shape = WithAxis(WithAxis(shape, 0, kUnknownSize), depth, filter[2]);
  if (RankOf(shape) != 4) throw InvalidInput("{} must hold 2 or 4 sizes", context.Name(0));
  MergeSizes(shape[0], gradient[0], "the batch sizes");
  shape[0] = gradient[0];
  return {shape};
}

// Returns the shape of the images, whose depth is the length of the inputs from `first` to `last`.
Shape WithChannels(const RuleContext& context, int first, int last, std::int64_t& channels) {
  const std::string format = context.node().String("data_format");
  Shape images = context.WithRank(0, static_cast<int>(format.size()));
  std::int64_t& depth = images[format.starts_with("NC") ? 1 : images.size() - 1];
  for (int input = first; input <= last; ++input) {
    depth = MergeSizes(depth, context.WithRank(input, 1)[0],
                       "the depth and the length of " + context.Name(input));
  }
  channels = depth;
  return images;
}

Shapes BatchNormAtImport(const RuleContext& context) {
  const OpNode& node = context.node();
  const bool reads_moments =
      !node.Bool("is_training") || node.Float("exponential_avg_factor", 1) != 1;
  std::int64_t channels = kUnknownSize;
  const Shape images = WithChannels(context, 1, reads_moments ? 4 : 2, channels);
  return {images, Shape{channels}, Shape{channels}, Shape{channels}, Shape{channels}};
}

Shapes BatchNormGradientAtImport(const RuleContext& context) {
  std::int64_t channels = kUnknownSize;
  const Shape images = WithChannels(context, 2, 4, channels);
  context.WithRank(1, RankOf(images));
  return {images, Shape{channels}, Shape{channels}};
}

Shapes BiasAtImport(const RuleContext& context) {
  context.WithRankAtLeast(0, context.node().String("data_format", "") == "NCHW" ? 3 : 2);
  return LikeKernel(context);
}

Shapes CrossEntropyAtImport(const RuleContext& context) {
  const MaybeShape shape = BroadcastAtImport(context.shape(0), context.shape(1));
  if (!shape) return {};
  if (RankOf(*shape) != 2) throw InvalidInput("the logits and labels must broadcast to a matrix");
  return {Shape{shape->front()}, shape};
}

// The limits of the range are scalars, or vectors with an item for each index along `axis`.
template <int kFirstLimit>
Shapes QuantizeAtImport(const RuleContext& context) {
  const std::int64_t axis = AtLeast(context.node().Int("axis", -1), -1, "attr 'axis'");
  context.WithRank(kFirstLimit, axis < 0 ? 0 : 1);
  const Shape limits = context.WithRank(kFirstLimit + 1, axis < 0 ? 0 : 1);
  const MaybeShape& input = context.shape(0);
  if (axis >= 0 && input) {
    MergeSizes((*input)[NormalizeAxis(axis, RankOf(*input))], limits[0],
               "the size along the axis and the number of limits");
  }
  return {input};
}

Shapes BlockLstmAtImport(const RuleContext& context) {
  const Shape x = context.WithRank(1, 3);
  const std::int64_t biases = context.WithRank(context.input_count() - 1, 1)[0];
  return Shapes(context.output_count(),
                Shape{x[0], x[1], DivideSize(biases, 4, "the bias's length")});
}

}  // namespace

ShapeRecords NetworkShapes() {
  return {
      {"AvgPool Conv2D DepthwiseConv2dNative MaxPoolWithArgmax",
       {"[?,?,?,?] [?,?,?,?]", FittingWindowAtImport}},
      {"AvgPool3D MaxPool3D", {"[?,?,?,?,?]", FittingWindowAtImport}},
      {"MaxPool", {"", FittingWindowAtImport}, {{"", MaxPoolAtRun}}},
      {"Conv3D", {"[?,?,?,?,?] [?,?,?,?,?]", Conv3DAtImport}},
      {"Conv", {"", ConvAtImport}},
      {"Dilation2D", {"[?,?,?,?] [?,?,?]", WholeWindowAtImport}},
      {"ExtractImagePatches", {"[?,?,?,?]", WholeWindowAtImport}},
      {"ExtractVolumePatches", {"[?,?,?,?,?]", WholeWindowAtImport}},
      {"FusedPadConv2D", {"[?,?,?,?] [4,2] [?,?,?,d] -> [?,?,?,d]"}},
      {"FusedResizeAndPadConv2D", {"[?,?,?,?] [2] [4,2] [?,?,?,d] -> [?,?,?,d]"}},
      {"MaxPoolV2", {"? [4] [4]", CheckPooledRank}},
      {"MaxPool3DGradGrad MaxPoolGradGrad MaxPoolGradGradV2", {"x ? x [4] [4] -> ?"}},
      {"Conv2DBackpropInput", {"", TransposedConvolutionAtImport}},
      {"AvgPoolGrad DepthwiseConv2dNativeBackpropInput", {"~[a,b,c,d] -> [a,b,c,d]"}},
      {"AvgPool3DGrad Conv3DBackpropInputV2", {"~[a,b,c,d,e] -> [a,b,c,d,e]"}},
      {"Conv2DBackpropFilter DepthwiseConv2dNativeBackpropFilter", {"? ~[a,b,c,d] -> [a,b,c,d]"}},
      {"Conv3DBackpropFilterV2", {"? ~[a,b,c,d,e] -> [a,b,c,d,e]"}},
      {"Dilation2DBackpropInput", {"-> #0"}},
      {"Dilation2DBackpropFilter", {"-> #1"}},
      {"LRN MaxPoolGrad MaxPoolGradV2 MaxPoolGradWithArgmax", {"[a,b,c,d] -> [a,b,c,d]"}},
      {"MaxPool3DGrad", {"[a,b,c,d,e] -> [a,b,c,d,e]"}},
      {"LRNGrad", {"[a,b,c,d] [a,b,c,d] [a,b,c,d] -> [a,b,c,d]"}},

      {"BiasAdd BiasAddGrad BiasAddV1", {"", BiasAtImport}},
      {"Elu LeakyRelu Relu Relu6 Selu Softplus Softsign", {"-> #0"}},
      {"EluGrad LeakyReluGrad Relu6Grad ReluGrad SeluGrad SoftplusGrad SoftsignGrad", {"x x -> x"}},
      {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", {"", BatchNormAtImport}},
      {"FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3",
       {"", BatchNormGradientAtImport}},
      {"L2Loss", {"-> []"}},
      {"LogSoftmax Softmax", {"[?,...] -> #0"}},
      {"SoftmaxCrossEntropyWithLogits", {"", CrossEntropyAtImport}},
      {"SparseSoftmaxCrossEntropyWithLogits", {"[n,k] [n] -> [n] [n,k]"}},

      {"BlockLSTM BlockLSTMV2", {"", BlockLstmAtImport}},
      {"BlockLSTMGrad BlockLSTMGradV2",
       {"? [t,n,d] [?,?] [?,?] [?,?] [?] [?] [?] [?] -> [t,n,d] #2 #3 #4 #5 #6 #7 #8"}},
      {"GRUBlockCell", {"[n,?] [?,c] -> [n,c] [n,c] [n,c] [n,c]"}},
      {"GRUBlockCellGrad", {"[n,d] [?,c] [?,g] -> [n,d] [n,c] [n,c] [n,g]"}},
      {"LSTMBlockCell", {"[n,?] [?,c] -> [n,c] [n,c] [n,c] [n,c] [n,c] [n,c] [n,c]"}},
      {"LSTMBlockCellGrad", {"[n,?] [?,c] -> [n,c] [n,?] [c] [c] [c]"}},

      {"FakeQuantWithMinMaxArgs FakeQuantWithMinMaxArgsGradient QuantizeAndDequantize", {"-> #0"}},
      {"FakeQuantWithMinMaxVars", {"? [] [] -> #0"}},
      {"FakeQuantWithMinMaxVarsGradient", {"x x [] [] -> x [] []"}},
      {"FakeQuantWithMinMaxVarsPerChannel", {"[...,d] [d] [d] -> #0"}},
      {"FakeQuantWithMinMaxVarsPerChannelGradient", {"[b...,d] [b...,d] [d] [d] -> #0 [?] [?]"}},
      {"QuantizeDownAndShrinkRange QuantizedRelu QuantizedRelu6 Requantize",
       {"? [] [] [] [] -> #0 [] []"}},
      {"RequantizationRange", {"? [] [] -> [] []"}},
      {"Dequantize QuantizeV2", {"", QuantizeAtImport<1>}},
      {"QuantizeAndDequantizeV2 QuantizeAndDequantizeV4", {"? m m", QuantizeAtImport<1>}},
      {"QuantizeAndDequantizeV3", {"? m m []", QuantizeAtImport<1>}},
      {"QuantizeAndDequantizeV4Grad", {"x x m m", QuantizeAtImport<2>}},
  };
}

}  // namespace opcompat::kernels
