#include "kernels/shapes/lax_kernels.h"

namespace opcompat::kernels {
namespace {

Shapes RefuseUnusedPaddings(const RuleContext& context) {
  const OpNode& node = context.node();
  if (node.String("padding") != "EXPLICIT" && !node.Ints("explicit_paddings").empty()) {
    throw InvalidInput("attr 'explicit_paddings' is not used");
  }
  return {};
}

}  // namespace

std::vector<LaxKernel> LaxKernels() {
  return {
      {"All Any EuclideanNorm Max Mean Min Prod Sum", {{"? []|[?]"}}},
      {"Fill", {{"[?] []"}}},
      {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", {{"[?,?,?,?]"}}},
      {"MatrixDiagPartV2 MatrixDiagPartV3", {{"? ? []"}}},
      {"MaxPool", {{"", RefuseUnusedPaddings}}},
      {"Range", {{"[] [] []"}}},
      {"Reshape", {{"? [?]"}}},

      {"ApproxTopK Dequantize ExtractImagePatches ExtractVolumePatches FusedPadConv2D "
       "IsotonicRegression LSTMBlockCell MaxPoolV2 QuantizeAndDequantizeV3 QuantizeV2 "
       "RaggedBincount RaggedCountSparseOutput RaggedGather RaggedTensorToTensor SparseBincount "
       "SparseFillEmptyRows SparseReduceMaxSparse StringNGrams TensorStridedSliceUpdate"},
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
