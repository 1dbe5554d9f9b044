// Factorizations with a triangular factor: Cholesky and its gradient, LU and QR.

#include "kernels/op_family.h"
#include "kernels/ops/decomposition/eigen_solvers.h"
#include "kernels/ops/decomposition/matrix_cases.h"
#include "kernels/ops/decomposition/matrix_law.h"

namespace opcompat::kernels {
namespace {

Tensors RunCholesky(const KernelContext& context) {
  return MapMatrices(context,
                     [](const WideMatrices& in) { return WideMatrices{FactorCholesky(in[0])}; });
}

Shapes ShapeOfCholeskyGrad(const ShapeContext& context) {
  return {
      MergeShapes(ShapeOfSquareMatrices(context)[0], context.shape(1), "the shapes of the inputs")};
}

// L^-T S L^-1, where S is half the symmetric matrix that has the lower triangle of L^T grad.
WideMatrices CholeskyGradient(const WideMatrices& in) {
  const WideMatrix factor = in[0].triangularView<Eigen::Lower>();
  const WideMatrix upper = factor.adjoint();
  WideMatrix middle = WideProduct(upper, in[1].triangularView<Eigen::Lower>());
  for (Int i = 0; i < middle.rows(); ++i) {
    for (Int j = 0; j <= i; ++j) middle(j, i) = middle(i, j) /= 2;
  }
  return {SolveTriangle(upper, false, SolveTriangle(upper, false, middle).adjoint())};
}

Tensors RunCholeskyGrad(const KernelContext& context) {
  return MapMatrices(context, CholeskyGradient);
}

Shapes ShapeOfLu(const ShapeContext& context) {
  const MatrixSizes sizes = SquareSizesOf(context, 0);
  return {sizes.BatchOf({sizes.rows, sizes.rows}), sizes.BatchOf({sizes.rows})};
}

Tensors RunLu(const KernelContext& context) {
  return MapMatrices(context, [](const WideMatrices& in) {
    const LuFactors factors = FactorLu(in[0]);
    factors.RequireInvertible();
    WideMatrix rows(in[0].rows(), 1);
    for (Int i = 0; i < rows.size(); ++i) rows(i, 0) = static_cast<Wide>(factors.rows[i]);
    return WideMatrices{factors.packed, rows};
  });
}

Shapes ShapeOfQr(const ShapeContext& context) {
  const MatrixSizes sizes = MatrixSizesOf(context, 0);
  const Int inner = context.node().Bool("full_matrices", false) ? sizes.rows : sizes.Smaller();
  return {sizes.BatchOf({sizes.rows, inner}), sizes.BatchOf({inner, sizes.columns})};
}

Tensors RunQr(const KernelContext& context) {
  const bool is_full = context.node.Bool("full_matrices", false);
  return MapMatrices(context, [&](const WideMatrices& in) { return FactorQr(in[0], is_full); });
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Elimination leaves a positive definite matrix with positive pivots only.
bool IsClearlyPositiveDefinite(const MatrixProblem& problem) {
  PlainMatrix rest = problem[0];
  for (std::int64_t k = 0; k < rest.rows(); ++k) {
    const Real pivot = rest(k, k).real();
    if (!(pivot > 0 && problem.IsWellConditioned(problem[0](k, k).real() / pivot))) return false;
    for (std::int64_t i = k + 1; i < rest.rows(); ++i) {
      for (std::int64_t j = k + 1; j < rest.rows(); ++j)
        rest(i, j) -= rest(i, k) * rest(k, j) / pivot;
    }
  }
  return true;
}

constexpr MatrixLaw kCholeskyLaw{
    .outputs = [](const Call& call) -> Arrays {
      SquareSizeOf(call[0]);
      return {TriangleLeftToLaw(call[0].dtype, call[0].shape, true)};
    },
    .unpack = [](MatrixProblem& problem) { problem.operands[0] = problem[0].MirroredLower(); },
    .is_well_posed = IsClearlyPositiveDefinite,
    .require =
        [](const MatrixProblem& problem, const PlainMatrices& results) {
          const PlainMatrix &l = results[0], upper = l.Adjoint();
          problem.RequireNear(l * upper, problem[0], upper, l.Norm(), "L L^H = A");
          for (std::int64_t i = 0; i < l.rows(); ++i) {
            if (!(std::abs(l(i, i).imag()) < problem.Accuracy() * l(i, i).real())) {
              throw LawBroken("the diagonal of L is not positive");
            }
          }
        }};

// A change dL of the factor changes A by dL L^T + L dL^T. The gradient G is the symmetric matrix
// whose inner product with that equals the one of grad with dL, for every lower triangular dL.
constexpr MatrixLaw kCholeskyGradLaw{
    .outputs =
        [](const Call& call) {
          Require(call[0].shape == call[1].shape, "the shapes differ");
          return SquareLeftToLaw(call);
        },
    .unpack =
        [](MatrixProblem& problem) {
          for (PlainMatrix& operand : problem.operands) operand = operand.Triangle(true);
        },
    .is_well_posed =
        [](const MatrixProblem& problem) {
          const Inversion inversion = Invert(problem[0]);
          return problem.IsWellConditioned(inversion.condition * inversion.condition) &&
                 problem.IsInRange(inversion.inverse.Norm() * problem[1].Norm());
        },
    .require =
        [](const MatrixProblem& problem, const PlainMatrices& results) {
          const PlainMatrix &l = problem[0], &g = results[0];
          problem.RequireNear(g, g.Adjoint(), g.Norm(), "G = G^T");
          problem.RequireNear((g * l * 2).Triangle(true), problem[1], 2 * g.Norm() * l.Norm(),
                              "the lower triangle of 2 G L = grad");
        }};

void RequireLuFactors(const MatrixProblem& problem, const PlainMatrices& results) {
  const PlainMatrix &packed = results[0], &order = results[1];
  const std::int64_t size = packed.rows();
  for (std::int64_t row = 0; row < size; ++row) {
    if (std::ranges::count(order.values(), Number(static_cast<Real>(row))) != 1) {
      throw LawBroken("p is not a permutation");
    }
  }
  const PlainMatrix permuted(size, size, [&](auto i, auto j) {
    return problem[0](static_cast<std::int64_t>(order(i, 0).real()), j);
  });
  const PlainMatrix u = packed.Triangle(false), l = packed - u + PlainMatrix::Identity(size);
  // The bound is in terms of A, so that pivots which let the factors grow do not pass.
  problem.RequireNear(l * u, permuted, permuted, std::sqrt(static_cast<Real>(size)), "L U = P A");
}

constexpr MatrixLaw kLuLaw{.outputs = [](const Call& call) -> Arrays {
                             const Shape order = Joined(BatchOf(call[0]), {SquareSizeOf(call[0])});
                             return {LeftToLaw(call[0].dtype, call[0].shape),
                                     LeftToLaw(call.node.OutputDtypes().at(1), order)};
                           },
                           .is_well_posed =
                               [](const MatrixProblem& problem) {
                                 return problem.IsWellConditioned(Invert(problem[0]).condition);
                               },
                           .require = RequireLuFactors};

constexpr MatrixLaw kQrLaw{
    .outputs = [](const Call& call) -> Arrays {
      const Array& a = call[0];
      const std::int64_t rows = RowCountOf(a), columns = a.shape.back();
      const std::int64_t inner =
          call.node.Bool("full_matrices", false) ? rows : std::min(rows, columns);
      return {LeftToLaw(a.dtype, Joined(BatchOf(a), {rows, inner})),
              TriangleLeftToLaw(a.dtype, Joined(BatchOf(a), {inner, columns}), false)};
    },
    .require =
        [](const MatrixProblem& problem, const PlainMatrices& results) {
          problem.RequireOrthonormalColumns(results[0], "Q^H Q = I");
          problem.RequireNear(results[0] * results[1], problem[0], problem[0], 1, "Q R = A");
        }};

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Eigen's Cholesky factorization works in blocks from 32 rows on.
constexpr std::int64_t kBlockedCholesky = 35;

void CholeskyCases(CaseSet& cases) {
  AddSquareMatrices(cases, PositiveDefiniteMatrices);
  cases.Add({WithNanOutsideTriangle(
      PositiveDefiniteMatrices(cases, {kBlockedCholesky, kBlockedCholesky}), true)});
  cases.Add({WithNanOutsideTriangle(PositiveDefiniteMatrices(cases, {3, 3}), true)});
  cases.Add({WithLeadingNan(PositiveDefiniteMatrices(cases, {2, 2, 2}))});
  // Nearly singular.
  cases.Add({Matrix(2, {1, 1, 1, 1 + 0x1p-9L})});
}

void CholeskyGradCases(CaseSet& cases) {
  const auto factors = [&](const Shape& shape) {
    return WithEntriesChanged(PositiveDefiniteMatrices(cases, shape),
                              [](auto i, auto j, auto value) { return i >= j ? value : 0; });
  };
  for (const Shape& shape : std::vector<Shape>{
           {2, 3, 3}, {1, 1}, {kBlockedCholesky, kBlockedCholesky}, {0, 2, 2}, {0, 0}}) {
    cases.Add({factors(shape), RandomRealOrComplex(cases, shape)});
  }
  cases.Add({WithNanOutsideTriangle(factors({4, 4}), true),
             WithNanOutsideTriangle(RandomRealOrComplex(cases, {4, 4}), true)});
  cases.Add({factors({2, 2, 2}), WithLeadingNan(RandomRealOrComplex(cases, {2, 2, 2}))});
  for (const judge::Real scale : ExtremeScales(cases)) {
    cases.Add({ScaledBy(factors({3, 3}), scale), RandomRealOrComplex(cases, {3, 3})});
  }
  cases.Add({factors({2, 2}), Data({3, 3})});
  cases.Add({Data({2, 3}), Data({2, 3})});
}

void LuCases(CaseSet& cases) {
  AddSquareMatrices(cases, MatricesThatNeedPivoting);
  cases.Add({RandomRealOrComplex(cases, {3, 5, 5})});
  cases.Add({WithLeadingNan(DominantMatrices(cases, {2, 2, 2}))});
  cases.Add({Matrix(3, {0, 0, 1, 2, 0, 0, 0, -3, 0})});
}

void QrCases(CaseSet& cases) {
  for (const bool is_full : {false, true}) {
    const Attrs attrs{{"full_matrices", is_full}};
    for (const Shape& shape : std::vector<Shape>{{2, 4, 3},
                                                 {2, 5},
                                                 {3, 3},
                                                 {1, 1},
                                                 {kLargeMatrix, 5},
                                                 {0, 2, 2},
                                                 {2, 0},
                                                 {0, 2},
                                                 {3}}) {
      cases.Add({Data(shape)}, attrs);
    }
    cases.Add({Constant({4, 3}, 1)}, attrs);
    cases.Add({Constant({3, 2}, 0)}, attrs);
  }
  cases.Add({Data({kLargeMatrix, kLargeMatrix})});
  // Nearly parallel columns, on which Gram-Schmidt loses orthogonality.
  cases.Add({WithEntriesChanged(
      RandomRealOrComplex(cases, {5, 3}),
      [](auto /*i*/, auto /*j*/, auto value) { return 1.0L + value / 1024.0L; })});
  for (const judge::Real scale : ExtremeScales(cases)) {
    cases.Add({ScaledBy(DominantMatrices(cases, {3, 2}), scale)});
  }
  cases.Add({WithLeadingNan(RandomRealOrComplex(cases, {2, 2, 2}))});
  cases.AddLongSums([](auto count, auto term) { return Sample{{Constant({count, 1}, term)}}; });
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs FactorOps() {
  return {
      {"Cholesky", Takes(kData).Gives(kData), kFloatOrComplex, ShapeOfSquareMatrices, RunCholesky,
       inputs::CholeskyCases, judge::ByMatrixLaw(judge::kCholeskyLaw)},
      {"CholeskyGrad", Takes(kData, kData).Gives(kData), kRealFloat, ShapeOfCholeskyGrad,
       RunCholeskyGrad, inputs::CholeskyGradCases, judge::ByMatrixLaw(judge::kCholeskyGradLaw)},
      {"Lu", Takes(kData).Gives(kData, kIndices), kFloatOrComplex, ShapeOfLu, RunLu,
       inputs::LuCases, judge::ByMatrixLaw(judge::kLuLaw)},
      {"Qr", Takes(kData).Gives(kData, kData), kFloatOrComplex, ShapeOfQr, RunQr, inputs::QrCases,
       judge::ByMatrixLaw(judge::kQrLaw)},
  };
}

}  // namespace opcompat::kernels
