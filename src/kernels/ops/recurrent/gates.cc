#include "kernels/ops/recurrent/gates.h"

namespace opcompat::kernels {

GateMatrix LoadGateMatrix(const Tensor& tensor) {
  const Array<double> values = Load<double>(tensor);
  GateMatrix matrix(ProductOf(Head(tensor.shape, tensor.rank() - 1)), tensor.shape.back());
  std::copy_n(values.data(), values.size(), matrix.data());
  return matrix;
}

Tensor StoreGateMatrix(const GateMatrix& matrix, const KernelContext& context, int output) {
  return Store(Eigen::Map<const Array<double>>(matrix.data(), matrix.size()), context.dtype(output),
               context.shape(output));
}

GateMatrix GateProduct(const GateMatrix& a, const GateMatrix& b) {
  if (a.cols() == 0) return GateMatrix::Zero(a.rows(), b.cols());
  return a.matrix().lazyProduct(b.matrix()).array();
}

GateMatrix SideBySide(const GateMatrix& left, const GateMatrix& right) {
  GateMatrix joined(left.rows(), left.cols() + right.cols());
  if (joined.size() == 0) return joined;
  joined.leftCols(left.cols()) = left;
  joined.rightCols(right.cols()) = right;
  return joined;
}

GateMatrix LastColumns(const GateMatrix& matrix, Int count) {
  return matrix.size() == 0 ? GateMatrix(matrix.rows(), count)
                            : GateMatrix(matrix.rightCols(count));
}

GateMatrix ForEachExample(const GateMatrix& row, Int batch) { return row.replicate(batch, 1); }

GateMatrix GateSigmoid(const GateMatrix& x) { return x.logistic(); }

void CellSizes::MergeState(const ShapeContext& context, int input, bool has_steps) {
  const Shape known = has_steps ? Shape{steps, batch, cells} : Shape{batch, cells};
  const Shape merged = MergeShapes(context.shape(input), known,
                                   "the shapes of " + context.Name(input) + " and of the state")
                           .value();
  if (has_steps) steps = merged.front();
  batch = merged[merged.size() - 2];
  cells = merged.back();
}

void CellSizes::CheckGates(const ShapeContext& context, int weights, int biases, Int gates) const {
  const Int columns = MultiplySizes(gates, cells);
  MergeShapes(context.shape(weights), Shape{AddSizes(inputs, cells), columns},
              "the actual and required shapes of " + context.Name(weights));
  MergeShapes(context.shape(biases), Shape{columns},
              "the actual and required shapes of " + context.Name(biases));
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

Inexacts RowOfInexacts(const Inexacts& matrix, std::int64_t row, std::int64_t width) {
  return {matrix.begin() + row * width, matrix.begin() + (row + 1) * width};
}

Inexacts GateInputs(Computation& computation, const Inexacts& x, const Inexacts& state,
                    const Inexacts& weights, const Inexacts& biases) {
  Inexacts sums(biases.size()), terms;
  for (std::size_t column = 0; column < biases.size(); ++column) {
    terms.assign(1, biases[column]);
    for (std::size_t row = 0; row < x.size() + state.size(); ++row) {
      const Inexact& value = row < x.size() ? x[row] : state[row - x.size()];
      terms.push_back(value * weights[row * biases.size() + column]);
    }
    sums[column] = computation.Sum(terms);
  }
  return sums;
}

}  // namespace opcompat::judge

namespace opcompat::inputs {

judge::Real WeightOfTerms(std::int64_t count) {
  return std::ldexp(1.0L, -std::ilogb(static_cast<judge::Real>(count)));
}

}  // namespace opcompat::inputs
