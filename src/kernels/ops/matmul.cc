#include <utility>

#include "kernels/core/take.h"
#include "kernels/ops/families.h"
#include "kernels/ops/matrix_product.h"

namespace opcompat::kernels {
namespace {

// The batch ops take an operand's adjoint; the others only transpose it.
bool IsAdjoint(const OpNode& node, int operand) {
  return node.Bool(operand == 0 ? "adj_x" : "adj_y", false);
}

bool IsTransposed(const OpNode& node, int operand) {
  return IsAdjoint(node, operand) || node.Bool(operand == 0 ? "transpose_a" : "transpose_b", false);
}

// The rows and columns of the product of the last two axes of each operand.
Shape ProductSizes(const OpNode& node, const Shape& a, const Shape& b) {
  Shape left = Tail(a, RankOf(a) - 2);
  Shape right = Tail(b, RankOf(b) - 2);
  if (IsTransposed(node, 0)) std::swap(left[0], left[1]);
  if (IsTransposed(node, 1)) std::swap(right[0], right[1]);
  MergeSizes(left[1], right[0], "the inner sizes of the product");
  return {left[0], right[1]};
}

Shape BatchSizes(const Shape& shape) { return Head(shape, RankOf(shape) - 2); }

Shapes ShapeOfMatMul(const ShapeContext& context) {
  const Shape a = context.WithRank(0, 2);
  return {ProductSizes(context.node(), a, context.WithRank(1, 2))};
}

Shapes ShapeOfBatchMatMul(const ShapeContext& context) {
  const MaybeShape x = context.WithRankAtLeast(0, 2);
  const MaybeShape y = context.WithRankAtLeast(1, 2);
  if (!x && !y) return {std::nullopt};
  const Shape a = x ? *x : context.WithRank(0, RankOf(*y));
  const Shape b = context.WithRank(1, RankOf(a));
  const MaybeShape batch = MergeShapes(BatchSizes(a), BatchSizes(b), "the batch shapes");
  return {Chain(*batch, ProductSizes(context.node(), a, b))};
}

Shapes ShapeOfBroadcastMatMul(const ShapeContext& context) {
  const MaybeShape a = context.WithRankAtLeast(0, 2);
  const MaybeShape b = context.WithRankAtLeast(1, 2);
  if (!a || !b) return {std::nullopt};
  const MaybeShape batch = BroadcastShapes(BatchSizes(*a), BatchSizes(*b));
  return {Chain(*batch, ProductSizes(context.node(), *a, *b))};
}

// As [batch, rows, columns].
Tensor StackedOperand(const KernelContext& context, int operand) {
  const Tensor& input = context.inputs[operand];
  const Shape batch = BatchSizes(context.shape());
  const Shape matrix = Tail(input.shape, input.rank() - 2);
  const Tensor stack =
      Reshaped(Broadcast(input, Chain(batch, matrix)), Chain({ProductOf(batch)}, matrix));
  return IsTransposed(context.node, operand) ? Transposed(stack, {0, 2, 1}) : stack;
}

Tensors RunMatMul(const KernelContext& context) {
  const Tensor products =
      MatrixProducts(StackedOperand(context, 0), StackedOperand(context, 1), context.dtype(),
                     IsAdjoint(context.node, 0), IsAdjoint(context.node, 1));
  return {Reshaped(products, context.shape())};
}

}  // namespace

OpSpecs MatMulOps() {
  // Its product is a float whatever the operands are.
  constexpr Domain kSparseOperand{kFloats, kIntegers | kCompact, "real numbers"};
  return {
      {"MatMul", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfMatMul, RunMatMul},
      {"SparseMatMul", Takes(kOwnDtype, kOwnDtype).Gives(kFloating), kSparseOperand, ShapeOfMatMul,
       RunMatMul},
      {"BatchMatMul", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBatchMatMul, RunMatMul},
      {"BatchMatMulV2", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBroadcastMatMul,
       RunMatMul},
  };
}

}  // namespace opcompat::kernels
