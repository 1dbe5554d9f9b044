#include "kernels/shapes/history.h"

namespace opcompat::kernels {

std::vector<ShapeChange> ShapeChanges() {
  return {
      {.since = kSince1_10,
       .import_refuses_more =
           "BitwiseAnd BitwiseOr BitwiseXor LeftShift NonMaxSuppression NonMaxSuppressionV2 "
           "RandomUniformInt Reshape ReverseV2 RightShift Unique",
       .import_infers_more = "BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift"},
      {.since = kSince1_14,
       .import_refuses_more =
           "AdjustContrastv2 ApproximateEqual BiasAdd Bincount BroadcastTo HistogramFixedWidth "
           "LookupTableImportV2 UnravelIndex",
       .import_infers_more = "BiasAddGrad Bincount BroadcastTo SplitV UnravelIndex"},
      {.since = kSince2_4,
       .import_refuses_more = "Conv2DBackpropInput",
       .import_infers_more =
           "Conv2DBackpropInput DepthwiseConv2dNative DynamicStitch ParallelDynamicStitch",
       .kernel_refuses_more =
           "All Any EuclideanNorm FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 LowerBound "
           "Max MaxPool3DGradGrad Mean Min Prod Sum UnravelIndex UpperBound"},
      {.since = kSince2_9,
       .import_refuses_more = "QuantizeAndDequantizeV4Grad SparseCountSparseOutput SplitV UniqueV2 "
                              "UniqueWithCountsV2",
       .import_infers_more = "UniqueV2 UniqueWithCountsV2",
       .kernel_refuses_more =
           "Bincount BroadcastTo DataFormatVecPermute FusedBatchNormGrad FusedBatchNormGradV2 "
           "FusedBatchNormGradV3 MaxPool3DGrad MaxPoolGradGrad MaxPoolGradGradV2 MaxPoolGradV2 "
           "QuantizeAndDequantizeV4Grad SparseCountSparseOutput SparseSplit SparseTensorDenseAdd"},
      {.since = kSince2_15,
       .import_infers_more = "DenseBincount",
       .kernel_refuses_more =
           "DenseBincount DynamicStitch FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsGradient "
           "ParallelDynamicStitch"},
      {.since = kSince2_19,
       .kernel_refuses_more =
           "QuantizeAndDequantizeV2 QuantizeAndDequantizeV4 RaggedTensorToSparse "
           "SparseReduceSumSparse"},
  };
}

}  // namespace opcompat::kernels
