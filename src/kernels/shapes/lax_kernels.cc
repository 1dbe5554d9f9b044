#include "kernels/shapes/lax_kernels.h"

#include <algorithm>

namespace opcompat::kernels {
namespace {

// These kernels ignore the attrs that have no meaning for channels-last images.
Shapes RequirePlainWindow(const RuleContext& context) {
  const OpNode& node = context.node();
  bool is_plain = !node.String("data_format", "").starts_with("NC") &&
                  (node.String("padding") == "EXPLICIT" || node.Ints("explicit_paddings").empty());
  for (const std::string_view attr : {"ksize", "strides", "rates"}) {
    const Indices values = node.Ints(attr);
    is_plain = is_plain && (values.empty() || (values.front() == 1 && values.back() == 1 &&
                                               std::ranges::min(values) > 0));
  }
  if (!is_plain) throw InvalidInput("the window is not a plain one");
  return {};
}

Shapes RequireFourAxes(const RuleContext& context) {
  if (context.node().String("data_format").size() != 4)
    throw InvalidInput("the format is for volumes");
  return {};
}

}  // namespace

std::vector<LaxKernel> LaxKernels() {
  return {
      {"All Any EuclideanNorm Max Mean Min Prod ReduceJoin Sum", {{"? []|[?]"}}},
      {"Fill", {{"[?] []"}}},
      {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", {{"[?,?,?,?]", RequireFourAxes}}},
      {"MatrixDiagPartV2 MatrixDiagPartV3", {{"? ? []"}}},
      {"AvgPool Dilation2D MaxPool MaxPoolWithArgmax", {{"", RequirePlainWindow}}},
      {"DiagPart Reverse", {{"[?,...]"}}},
      {"Range", {{"[] [] []"}}},
      {"Reshape", {{"? [?]"}}},

      {"ApproxTopK Dequantize ExtractImagePatches ExtractVolumePatches FusedPadConv2D "
       "IsotonicRegression LSTMBlockCell MaxPoolV2 QuantizeAndDequantizeV3 QuantizeV2 "
       "RaggedBincount RaggedCountSparseOutput RaggedGather RaggedTensorToTensor SparseBincount "
       "SparseFillEmptyRows SparseReduceMaxSparse StringNGrams TensorStridedSliceUpdate"},
      {"BroadcastArgs BroadcastGradientArgs ConcatOffset ExtractGlimpse ExtractGlimpseV2 "
       "RaggedTensorToSparse SparseReduceMax SparseReduceSum SparseReduceSumSparse"},
      {"Bincount Conv Conv2DBackpropFilter Conv3D ResourceSparseApplyAdagrad ReverseV2"},
      {"FusedBatchNormGradV3 MaxPoolGradGradV2 MaxPoolGradV2 ResourceSparseApplyAdadelta"},
      {"AvgPool3DGrad AvgPoolGrad BlockLSTMGrad BlockLSTMGradV2 Conv3DBackpropFilterV2 "
       "DepthwiseConv2dNativeBackpropFilter DepthwiseConv2dNativeBackpropInput InvGrad "
       "LSTMBlockCellGrad MaxPoolGrad ReciprocalGrad ResizeBicubicGrad ResizeBilinearGrad "
       "ResizeNearestNeighborGrad RsqrtGrad ScaleAndTranslateGrad SigmoidGrad SqrtGrad TanhGrad"},
      {"ResourceApplyAdadelta ResourceApplyAdamWithAmsgrad ResourceApplyAddSign "
       "ResourceApplyPowerSign ResourceGather ResourceScatterAdd ResourceScatterDiv "
       "ResourceScatterMax ResourceScatterMin ResourceScatterMul ResourceScatterSub "
       "ResourceScatterUpdate ResourceSparseApplyProximalGradientDescent "
       "ResourceStridedSliceAssign"},
  };
}

}  // namespace opcompat::kernels
