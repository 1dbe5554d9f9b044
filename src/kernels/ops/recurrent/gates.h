#pragma once

#include "kernels/judge/inexact.h"
#include "kernels/op_family.h"

// What recurrent cells have in common: gates that are affine in the input and the state.
namespace opcompat::kernels {

// A row for each example of a batch, or a matrix of weights.
using GateMatrix = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// The last axis becomes the columns, and all others the rows.
GateMatrix LoadGateMatrix(const Tensor& tensor);
Tensor StoreGateMatrix(const GateMatrix& matrix, const KernelContext& context, int output);

// These three take empty matrices too, on whose null pointers Eigen would do arithmetic.
GateMatrix GateProduct(const GateMatrix& a, const GateMatrix& b);
GateMatrix SideBySide(const GateMatrix& left, const GateMatrix& right);
GateMatrix LastColumns(const GateMatrix& matrix, Int count);

// A copy of `row` for each example.
GateMatrix ForEachExample(const GateMatrix& row, Int batch);
GateMatrix GateSigmoid(const GateMatrix& x);

// The sizes of a cell's inputs, as far as they are known.
struct CellSizes {
  // Merges in the shape of that input, which is [batch, cells] or [steps, batch, cells].
  void MergeState(const ShapeContext& context, int input, bool has_steps = false);
  // Requires the weights and biases of that many gates.
  void CheckGates(const ShapeContext& context, int weights, int biases, Int gates) const;

  Int steps = 1, batch = kUnknownSize, inputs = kUnknownSize, cells = kUnknownSize;
};

}  // namespace opcompat::kernels

namespace opcompat::judge {

// Row `row` of a matrix that has `width` columns.
Inexacts RowOfInexacts(const Inexacts& matrix, std::int64_t row, std::int64_t width);

// [x, state] * weights + biases, for one example.
Inexacts GateInputs(Computation& computation, const Inexacts& x, const Inexacts& state,
                    const Inexacts& weights, const Inexacts& biases);

}  // namespace opcompat::judge

namespace opcompat::inputs {

// A weight that makes `count` terms add up to about one term, so that a gate is not saturated.
judge::Real WeightOfTerms(std::int64_t count);

}  // namespace opcompat::inputs
