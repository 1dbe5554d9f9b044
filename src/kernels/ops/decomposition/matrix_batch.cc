#include "kernels/ops/decomposition/matrix_batch.h"

#include <algorithm>

#include "kernels/core/take.h"

namespace opcompat::kernels {

Tensors MapMatrices(const KernelContext& context,
                    const std::function<WideMatrices(const WideMatrices&)>& function) {
  Shape batch;
  for (const Tensor& input : context.inputs) {
    batch = *BroadcastShapes(batch, Head(input.shape, std::max(input.rank() - 2, 0)));
  }
  std::vector<Array<WideComplex>> inputs, outputs;
  WideMatrices operands;
  for (const Tensor& input : context.inputs) {
    const Shape sizes = input.rank() == 0 ? Shape{1, 1} : Tail(input.shape, input.rank() - 2);
    inputs.push_back(Load<WideComplex>(Broadcast(input, Chain(batch, sizes))));
    operands.emplace_back(sizes[0], sizes[1]);
  }
  outputs.reserve(context.output_shapes.size());
  for (const MaybeShape& shape : context.output_shapes) {
    outputs.emplace_back(Array<WideComplex>::Zero(NumElements(*shape)));
  }
  for (Int place = 0, count = NumElements(batch); place < count; ++place) {
    for (std::size_t input = 0; input < operands.size(); ++input) {
      WideMatrix& matrix = operands[input];
      for (Int i = 0; i < matrix.size(); ++i) {
        matrix(i / matrix.cols(), i % matrix.cols()) = inputs[input][place * matrix.size() + i];
      }
    }
    const WideMatrices results = function(operands);
    for (std::size_t output = 0; output < results.size(); ++output) {
      const WideMatrix& matrix = results[output];
      for (Int i = 0; i < matrix.size(); ++i) {
        outputs[output][place * matrix.size() + i] = matrix(i / matrix.cols(), i % matrix.cols());
      }
    }
  }
  Tensors tensors(outputs.size());
  for (int output = 0; output < std::ssize(outputs); ++output) {
    tensors[output] = StoreArray(outputs[output], context.dtype(output), context.shape(output));
  }
  return tensors;
}

Int MatrixSizes::Smaller() const {
  return IsKnown(rows) && IsKnown(columns) ? std::min(rows, columns) : kUnknownSize;
}

MatrixSizes MatrixSizesOf(const ShapeContext& context, int input) {
  const MaybeShape shape = context.WithRankAtLeast(input, 2);
  if (!shape) return {};
  const int batch_rank = RankOf(*shape) - 2;
  return {Head(*shape, batch_rank), (*shape)[batch_rank], shape->back()};
}

MatrixSizes SquareSizesOf(const ShapeContext& context, int input) {
  const MatrixSizes sizes = MatrixSizesOf(context, input);
  const Int size =
      MergeSizes(sizes.rows, sizes.columns, "the rows and columns of " + context.Name(input));
  return {sizes.batch, size, size};
}

Shapes ShapeOfSquareMatrices(const ShapeContext& context) {
  const MatrixSizes sizes = SquareSizesOf(context, 0);
  return {sizes.BatchOf({sizes.rows, sizes.rows})};
}

}  // namespace opcompat::kernels
