// Ops on sparse and ragged tensors.

#include <algorithm>

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

Shapes SparseProductAtImport(const RuleContext& context) {
  const Shape a = context.SizesAt(2).value_or(*UnknownDims(2));
  const Shape b = context.WithRank(3, 2);
  const int a_inner = context.node().Bool("adjoint_a") ? 0 : 1;
  const int b_inner = context.node().Bool("adjoint_b") ? 1 : 0;
  MergeSizes(a[a_inner], b[b_inner], "the inner sizes of the product");
  return {Shape{a[1 - a_inner], b[1 - b_inner]}};
}

// The import learns nothing from the shape of the default value.
Shapes DenseFromRaggedAtImport(const RuleContext& context) {
  if (context.shape(1)) context.WithRankAtMost(2, std::max(RankOf(*context.shape(1)) - 1, 0));
  std::vector<PartialInput> inputs = context.partial_inputs();
  inputs[2] = {};
  return OutputsOfKernel({context.node(), context.inputs(), inputs, context.producer()});
}

}  // namespace

ShapeRecords SparseShapes() {
  return {
      {"SparseAdd", {"? ? [r] -> [?,r] [?] [r]"}},
      {"SparseAddGrad", {"? [n,?] [m,?] -> [n] [m]"}},
      {"SparseConcat", {"[?,r] [?] [q] -> [?,r] [?] [q]"}},
      {"SparseCross SparseCrossHashed SparseCrossV2", {"-> [?,2] [?] [2]"}},
      {"SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul", {"[n,?] -> [n]"}},
      {"SparseFillEmptyRows", {"[n,r] [n] [r] [] -> [?,?] [?] [?] [n]"}},
      {"RaggedFillEmptyRowsGrad SparseFillEmptyRowsGrad", {"[n] [?] -> [n] []"}},
      {"SparseReorder", {"[n,r] [m] [?] -> [n,r] [m]"}},
      {"SparseReshape", {"[n,?] [?] [r] -> [n,r] [r]"}},
      {"SparseSlice", {"-> [?,?] [?] #2"}},
      {"SparseSliceGrad", {"? [n,?] -> [n]"}},
      {"SparseSoftmax", {"[?,?] [n] [?] -> [n]"}},
      {"SparseSparseMaximum SparseSparseMinimum", {"[?,?] [?] [?] [?,?] [?] [?] -> [?,?] [?]"}},
      {"SparseSplit", {"? ? ? s -> [?,?] [?] s"}},
      {"SparseTensorDenseAdd", {"-> #3"}},
      {"SparseTensorDenseMatMul", {"[?,?] [?] ~[?,?]", SparseProductAtImport}},
      {"RaggedBincount SetSize SparseBincount SparseReduceMax SparseReduceMaxSparse "
       "SparseReduceSum SparseReduceSumSparse",
       {}},

      {"SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum", {"[?,r...] [n] [n] -> [?,r...]"}},
      {"SparseSegmentMeanGrad SparseSegmentMeanWithNumSegments SparseSegmentSqrtNGrad "
       "SparseSegmentSqrtNWithNumSegments SparseSegmentSumGrad SparseSegmentSumWithNumSegments",
       {"[?,r...] [n] [n] []=[k] -> [k,r...]"}},
      {"SparseSegmentMeanGradV2 SparseSegmentSqrtNGradV2 SparseSegmentSumGradV2",
       {"[?,r...] [n] [n] [] -> [?,r...] [?]"},
       {{"[?,r...] -> [?,r...] [?]"}}},
      {"DenseCountSparseOutput RaggedCountSparseOutput", {"-> [?,?] [?] [?]"}},
      {"SparseCountSparseOutput", {"[?,r] -> [?,r] [?] [r]"}},
      {"DenseToDenseSetOperation", {"[b...,m,?] [b...,m,?] -> [?,?] [?] [?]"}},
      {"DenseToSparseSetOperation", {"[?,?,...] [n,r] [n] [r] -> [?,?] [?] [?]"}},
      {"SparseToSparseSetOperation", {"[n,r] [n] [r] [m,q] [m] [q] -> [?,?] [?] [?]"}},

      {"RaggedFillEmptyRows", {"[n] [n] [] [] -> [?] [?] [?] [n]"}},
      {"RaggedGather", {"[?] [?,r...] -> [?] [?,r...]"}},
      {"RaggedRange", {"[]|[n] []|[n] []|[n] -> [?] [?]"}},
      {"RaggedTensorToSparse", {"[?] [?,...] -> [?,?] [?] [?]"}},
      {"RaggedTensorToTensor", {"[]|[?] ? ? []|[?]", DenseFromRaggedAtImport}},
  };
}

}  // namespace opcompat::kernels
