#pragma once

#include "kernels/ops/decomposition/matrix_batch.h"

// Eigen's algorithms on one matrix, compiled once. Each accepts an empty matrix. Those that iterate
// give NaN for a matrix that is not finite, on which they might not end.
namespace opcompat::kernels {

WideMatrix WideProduct(const WideMatrix& a, const WideMatrix& b);

// Reads only that triangle of `a`.
WideMatrix SolveTriangle(const WideMatrix& a, bool is_lower, WideMatrix b);

// Row i of L U is row rows[i] of the matrix. L's diagonal of ones is left out of `packed`.
struct LuFactors {
  WideMatrix packed{};
  Indices rows{};
  // The determinant of the permutation.
  Wide sign = 1;

  // Throws InvalidInput if a pivot is zero.
  void RequireInvertible() const;
  WideMatrix Solve(const WideMatrix& b) const;
};
LuFactors FactorLu(const WideMatrix& a);

// Reads only the lower triangle. Gives NaN there unless the matrix is positive definite.
WideMatrix FactorCholesky(const WideMatrix& a);

// Q, which is square if `is_full`, and R.
WideMatrices FactorQr(const WideMatrix& a, bool is_full);

// A column of singular values from the largest down, U and V, which are square if `is_full`.
WideMatrices FactorSvd(const WideMatrix& a, bool is_full);

// A column of eigenvalues from the least up, and the eigenvectors. Reads only the lower triangle.
WideMatrices HermitianEigenpairs(const WideMatrix& a);

// A column of eigenvalues, and eigenvectors of length 1.
WideMatrices GeneralEigenpairs(const WideMatrix& a);

WideMatrix PrincipalSquareRoot(const WideMatrix& a);
// NaN for a singular matrix.
WideMatrix PrincipalLogarithm(const WideMatrix& a);

}  // namespace opcompat::kernels
