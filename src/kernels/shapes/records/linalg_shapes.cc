// Products, diagonals and decompositions of matrices.

#include <algorithm>

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

// The import broadcasts the batch axes of a matrix and a right-hand side.
Shapes TriangularSolveAtImport(const RuleContext& context) {
  const MaybeShape& matrix = context.shape(0);
  const MaybeShape& rhs = context.shape(1);
  if (!matrix || !rhs) return {};
  const MaybeShape batch =
      BroadcastAtImport(Head(*matrix, RankOf(*matrix) - 2), Head(*rhs, RankOf(*rhs) - 2));
  return {Chain(*batch, Tail(*rhs, RankOf(*rhs) - 2))};
}

// Vectors that are not computed are scalars in a run, but the import calls them empty.
Shapes SpectrumAtImport(const RuleContext& context) {
  Shapes outputs = LikeKernel(context);
  const OpNode& node = context.node();
  if (!node.Bool("compute_v", true) || !node.Bool("compute_uv", true)) {
    std::fill(outputs.begin() + 1, outputs.end(), Shape{0});
  }
  return outputs;
}

Shapes CheckNewDiagonal(const RuleContext& context) {
  if (!context.shape(0)) return {};
  const Shape sides = Tail(*context.shape(0), RankOf(*context.shape(0)) - 2);
  MergeSizes(std::min(sides[0], sides[1]),
             context.WithRank(1, RankOf(*context.shape(0)) - 1).back(),
             "the lengths of the old and new diagonals");
  return {};
}

// Several diagonals take one more axis than a single one. Their lengths are left to the kernel.
Shapes CheckNewDiagonals(const RuleContext& context) {
  const std::optional<Indices> band = context.Constant(2);
  if (!band || band->empty()) return {};
  AtLeast(band->back(), band->front(), "the last diagonal");
  if (!context.shape(0)) return {};
  context.WithRank(1, RankOf(*context.shape(0)) - (band->front() == band->back() ? 1 : 0));
  return {};
}

// For an unknown length the import makes up sizes, so nothing can be relied on then.
Shapes FromDiagonalsAtImport(const RuleContext& context) {
  return IsFullyKnown(context.shape(0)) ? LikeKernelGiven<1, 2, 3>(context) : Shapes{};
}

}  // namespace

ShapeRecords LinalgShapes() {
  return {
      {"BatchMatMul BatchMatMulV2 BatchMatMulV3 DiagPart Einsum MatMul MatrixDiagPart "
       "SparseMatMul",
       {"", LikeKernel}},
      {"Cross", {"[b...,3] [b...,3] -> #0"}},
      {"Diag", {"[n,r...] -> [n,r...,n,r...]"}},
      {"MatrixBandPart", {"-> #0"}},
      {"MatrixDiag", {"[b...,n] -> [b...,n,n]"}},
      {"MatrixDiagPartV2 MatrixDiagPartV3", {"[?,?,...] []|[?] []", LikeKernelGiven<1>}},
      {"MatrixDiagV2 MatrixDiagV3", {"[?,...] []|[?] [] [] []", FromDiagonalsAtImport}},
      {"MatrixSetDiag", {"[?,?,...] [?,...] -> #0", CheckNewDiagonal}},
      {"MatrixSetDiagV2 MatrixSetDiagV3", {"[?,?,...] [?,...] []|[?] -> #0", CheckNewDiagonals}},
      {"TridiagonalMatMul", {"[b...,1,m] [b...,1,m] [b...,1,m] [b...,m,?] -> #3"}},

      {"Cholesky CholeskyGrad MatrixInverse MatrixLogarithm MatrixSquareRoot",
       {"[b...,n,n] -> [b...,n,n]"}},
      {"Qr", {"", LikeKernel}},
      {"Eig SelfAdjointEigV2 Svd", {"", SpectrumAtImport}},
      {"LogMatrixDeterminant MatrixDeterminant", {"[b...,n,n] -> b b"}},
      {"Lu", {"[b...,n,n] -> [b...,n,n] [b...,n]"}},
      {"MatrixSolve", {"[b...,n,n] [b...,n,k] -> [b...,n,k]"}},
      {"MatrixSolveLs", {"[b...,m,n] [b...,m,k] [] -> [b...,n,k]"}},
      {"MatrixTriangularSolve", {"[...,n,n] [...,n,?]", TriangularSolveAtImport}},
      {"BandedTriangularSolve", {"[...,?,n] [...,n,?]", TriangularSolveAtImport}},
      {"TridiagonalSolve", {"[b...,3,n] [b...,n,?] -> #1"}},
  };
}

}  // namespace opcompat::kernels
