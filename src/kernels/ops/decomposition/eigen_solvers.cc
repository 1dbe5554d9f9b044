#include "kernels/ops/decomposition/eigen_solvers.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <algorithm>
#include <limits>
#include <unsupported/Eigen/MatrixFunctions>

namespace opcompat::kernels {
namespace {

WideMatrix NanMatrix(Int rows, Int columns) {
  return WideMatrix::Constant(rows, columns, std::numeric_limits<Wide>::quiet_NaN());
}

bool CanIterateOn(const WideMatrix& a) { return a.size() > 0 && a.allFinite(); }

WideMatrices NanEigenpairs(Int size) { return {NanMatrix(size, 1), NanMatrix(size, size)}; }

WideMatrices SquareSvd(const WideMatrix& a) {
  const Int size = a.rows();
  if (!CanIterateOn(a)) return {NanMatrix(size, 1), NanMatrix(size, size), NanMatrix(size, size)};
  constexpr int kVectors = Eigen::ComputeFullU | Eigen::ComputeFullV;
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  const Eigen::JacobiSVD<WideMatrix, Eigen::NoQRPreconditioner | kVectors> svd(a);
#else
  const Eigen::JacobiSVD<WideMatrix, Eigen::NoQRPreconditioner> svd(a, kVectors);
#endif
  return {svd.singularValues().cast<WideComplex>(), svd.matrixU(), svd.matrixV()};
}

}  // namespace

WideMatrix WideProduct(const WideMatrix& a, const WideMatrix& b) {
  if (a.size() == 0 || b.size() == 0) return WideMatrix::Zero(a.rows(), b.cols());
  return a.lazyProduct(b);
}

WideMatrix SolveTriangle(const WideMatrix& a, bool is_lower, WideMatrix b) {
  if (b.size() == 0) return b;
  if (is_lower) {
    a.triangularView<Eigen::Lower>().solveInPlace(b);
  } else {
    a.triangularView<Eigen::Upper>().solveInPlace(b);
  }
  return b;
}

void LuFactors::RequireInvertible() const {
  for (Int i = 0; i < packed.rows(); ++i) {
    if (packed(i, i) == WideComplex(0)) throw InvalidInput("a matrix is not invertible");
  }
}

WideMatrix LuFactors::Solve(const WideMatrix& b) const {
  RequireInvertible();
  if (b.size() == 0) return b;
  WideMatrix lower = packed, permuted = b;
  for (Int i = 0; i < b.rows(); ++i) {
    lower(i, i) = 1;
    permuted.row(i) = b.row(rows[i]);
  }
  return SolveTriangle(packed, false, SolveTriangle(lower, true, permuted));
}

LuFactors FactorLu(const WideMatrix& a) {
  if (a.size() == 0) return {};
  const Eigen::PartialPivLU<WideMatrix> lu(a);
  Indices rows(a.rows());
  for (Int row = 0; row < a.rows(); ++row) rows[lu.permutationP().indices()[row]] = row;
  return {lu.matrixLU(), rows, static_cast<Wide>(lu.permutationP().determinant())};
}

WideMatrix FactorCholesky(const WideMatrix& a) {
  if (a.size() == 0) return a;
  const Eigen::LLT<WideMatrix> llt(a);
  const WideMatrix factor =
      llt.info() == Eigen::Success ? llt.matrixLLT() : NanMatrix(a.rows(), a.rows());
  return factor.triangularView<Eigen::Lower>();
}

WideMatrices FactorQr(const WideMatrix& a, bool is_full) {
  const Int inner = is_full ? a.rows() : std::min(a.rows(), a.cols());
  WideMatrix q = WideMatrix::Identity(a.rows(), inner);
  if (a.size() == 0) return {q, WideMatrix(inner, a.cols())};
  const Eigen::HouseholderQR<WideMatrix> qr(a);
  qr.householderQ().applyThisOnTheLeft(q);
  const WideMatrix top = qr.matrixQR().topRows(inner);
  return {q, top.triangularView<Eigen::Upper>()};
}

WideMatrices FactorSvd(const WideMatrix& a, bool is_full) {
  if (a.rows() < a.cols()) {
    const WideMatrices flipped = FactorSvd(a.adjoint(), is_full);
    return {flipped[0], flipped[2], flipped[1]};
  }
  // The top of R is square, and has the same singular values.
  const WideMatrices qr = FactorQr(a, is_full);
  if (a.size() == 0) return {WideMatrix(), qr[0], WideMatrix()};
  const WideMatrices svd = SquareSvd(qr[1].topRows(a.cols()));
  WideMatrix u = qr[0];
  u.leftCols(a.cols()) = WideProduct(qr[0].leftCols(a.cols()), svd[1]);
  return {svd[0], u, svd[2]};
}

WideMatrices HermitianEigenpairs(const WideMatrix& a) {
  const WideMatrix lower = a.triangularView<Eigen::Lower>();
  if (!CanIterateOn(lower)) return NanEigenpairs(a.rows());
  const Eigen::SelfAdjointEigenSolver<WideMatrix> solver(lower);
  if (solver.info() != Eigen::Success) return NanEigenpairs(a.rows());
  return {solver.eigenvalues().cast<WideComplex>(), solver.eigenvectors()};
}

WideMatrices GeneralEigenpairs(const WideMatrix& a) {
  if (!CanIterateOn(a)) return NanEigenpairs(a.rows());
  const Eigen::ComplexEigenSolver<WideMatrix> solver(a);
  if (solver.info() != Eigen::Success) return NanEigenpairs(a.rows());
  return {solver.eigenvalues(), solver.eigenvectors()};
}

WideMatrix PrincipalSquareRoot(const WideMatrix& a) {
  if (!CanIterateOn(a)) return NanMatrix(a.rows(), a.rows());
  return a.sqrt();
}

WideMatrix PrincipalLogarithm(const WideMatrix& a) {
  if (!CanIterateOn(a)) return NanMatrix(a.rows(), a.rows());
  // Eigen groups close eigenvalues by their absolute distance, which suits a matrix of size 1.
  const Wide size = a.cwiseAbs().maxCoeff();
  WideMatrix scaled = a;
  if (size > 0) scaled /= WideComplex(size);
  // On a zero eigenvalue, Eigen would take square roots for ever.
  const Eigen::ComplexSchur<WideMatrix> schur(scaled);
  for (Int i = 0; i < a.rows(); ++i) {
    if (schur.info() != Eigen::Success || schur.matrixT()(i, i) == WideComplex(0)) {
      return NanMatrix(a.rows(), a.rows());
    }
  }
  WideMatrix logarithm = scaled.log();
  for (Int i = 0; i < a.rows(); ++i) logarithm(i, i) += std::log(size);
  return logarithm;
}

}  // namespace opcompat::kernels
