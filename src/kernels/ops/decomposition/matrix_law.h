#pragma once

#include <string_view>

#include "kernels/core/op_spec.h"
#include "kernels/ops/decomposition/plain_matrix.h"

// Checks an op on each matrix of a batch by its residuals. Those are small for every stable
// algorithm, whatever signs, pivots and bases it chooses.
namespace opcompat::judge {

// One place in a batch.
struct MatrixProblem {
  const OpNode& node;
  // One matrix of each input. A scalar is a 1 x 1 matrix.
  PlainMatrices operands;

  const PlainMatrix& operator[](std::size_t input) const { return operands.at(input); }

  // The relative error of a stable algorithm on matrices of this size, and of rounding its results.
  Real Accuracy() const;
  // Whether rounding errors leave several digits of a result with that condition number.
  bool IsWellConditioned(Real condition) const;
  // Whether a matrix with that norm is zero, or far from both overflow and underflow.
  bool IsInRange(Real norm) const;

  // Throws LawBroken unless each column of `got` is within Accuracy() * size of that of `want`.
  void RequireNear(const PlainMatrix& got, const PlainMatrix& want, Real size,
                   std::string_view law) const;
  // The same, where the size for a column is `factor` times the norm of that column of `sizes`.
  void RequireNear(const PlainMatrix& got, const PlainMatrix& want, const PlainMatrix& sizes,
                   Real factor, std::string_view law) const;
  void RequireOrthonormalColumns(const PlainMatrix& matrix, std::string_view law) const;
};

// In the order of the batch, to which the inputs broadcast.
std::vector<MatrixProblem> MatrixProblemsOf(const Call& call);

// The rows of an input that must be a batch of matrices, or of square ones.
std::int64_t RowCountOf(const Array& matrices);
std::int64_t SquareSizeOf(const Array& matrices);

// An output that is left to the law, but for its zeros on one side of the diagonal.
Array TriangleLeftToLaw(pb::DataType dtype, const Shape& shape, bool is_lower);
// For an op that maps square matrices to others of the same size.
Arrays SquareLeftToLaw(const Call& call);

struct MatrixLaw {
  // Refuses wrong shapes, and gives the outputs with their elements left to the law.
  Arrays (*outputs)(const Call&) = nullptr;
  // Optional. Replaces the stored operands with the matrices that they stand for.
  void (*unpack)(MatrixProblem&) = nullptr;
  // Optional. If it is false at any place in the batch, the call is unspecified.
  bool (*is_well_posed)(const MatrixProblem&) = nullptr;
  // `results` has this place's part of each output, with a vector as a column.
  void (*require)(const MatrixProblem&, const PlainMatrices& results) = nullptr;
};

// Where an operand has a NaN, the law is only that some result has one too.
kernels::Check ByMatrixLaw(const MatrixLaw& law);

}  // namespace opcompat::judge
