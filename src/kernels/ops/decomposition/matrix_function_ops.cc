// Functions of a square matrix: its determinant, square root and logarithm.

#include <optional>

#include "kernels/op_family.h"
#include "kernels/ops/decomposition/eigen_solvers.h"
#include "kernels/ops/decomposition/matrix_cases.h"
#include "kernels/ops/decomposition/matrix_law.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfDeterminant(const ShapeContext& context) { return {SquareSizesOf(context, 0).batch}; }

Shapes ShapeOfLogDeterminant(const ShapeContext& context) {
  return Shapes(2, ShapeOfDeterminant(context)[0]);
}

// The sign and the logarithm of the magnitude, which cannot overflow as a product of pivots can.
WideMatrices SignAndLogDeterminant(const WideMatrices& in) {
  const LuFactors factors = FactorLu(in[0]);
  WideComplex sign = factors.sign;
  Wide logarithm = 0;
  for (Int i = 0; i < in[0].rows(); ++i) {
    const Wide size = std::abs(factors.packed(i, i));
    sign *= size == 0 ? 0 : factors.packed(i, i) / size;
    logarithm += std::log(size);
  }
  return {WideMatrix::Constant(1, 1, sign), WideMatrix::Constant(1, 1, logarithm)};
}

Tensors RunLogDeterminant(const KernelContext& context) {
  return MapMatrices(context, SignAndLogDeterminant);
}

Tensors RunDeterminant(const KernelContext& context) {
  return MapMatrices(context, [](const WideMatrices& in) {
    const WideMatrices parts = SignAndLogDeterminant(in);
    return WideMatrices{
        WideMatrix::Constant(1, 1, parts[0](0, 0) * std::exp(parts[1](0, 0).real()))};
  });
}

template <WideMatrix (*kFunction)(const WideMatrix&)>
Tensors RunMatrixFunction(const KernelContext& context) {
  return MapMatrices(context,
                     [](const WideMatrices& in) { return WideMatrices{kFunction(in[0])}; });
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// A value whose error may be a few roundings of `size` in the type that a kernel computes in.
Element WithinWorkingError(const MatrixProblem& problem, Number value, Real size, Real roundings) {
  const FloatFormat& format = CoarserFormatOf(problem.node);
  const Real fineness = WorkingEpsilon(format) / format.epsilon();
  return {.value = value,
          .bound = Bound::kApproximate,
          .roundings = roundings * fineness,
          .size = size};
}

// A NaN result. If it is complex, its imaginary part may be NaN or zero.
Element NanInRealPart() { return Either(Exactly(kNan), Exactly({kNan, kNan})); }

// Elimination is as accurate on a matrix as on one whose columns are scaled to length 1.
struct ScaledDeterminant {
  Inversion of_scaled;
  Real product_of_lengths = 1, sum_of_logarithms = 0;

  Number value() const { return of_scaled.determinant * product_of_lengths; }
};

ScaledDeterminant DeterminantOf(const MatrixProblem& problem) {
  PlainMatrix scaled = problem[0];
  Real product = 1, logarithms = 0;
  for (std::int64_t j = 0; j < scaled.columns(); ++j) {
    const Real length = scaled.Column(j).Norm();
    if (!problem.IsInRange(length)) throw UnspecifiedCall("a column is too large or too small");
    product *= length;
    if (length == 0) continue;
    logarithms += std::abs(std::log(length));
    for (std::int64_t i = 0; i < scaled.rows(); ++i) scaled(i, j) /= length;
  }
  return {Invert(scaled), product, logarithms};
}

Element Determinant(const MatrixProblem& problem) {
  if (problem[0].HasNan()) return NanInRealPart();
  const ScaledDeterminant determinant = DeterminantOf(problem);
  // No determinant exceeds the product of the columns' lengths, so that product bounds the error
  // near a singular matrix.
  const Real sensitivity =
      std::fmin(Magnitude(determinant.of_scaled.determinant) * determinant.of_scaled.condition,
                static_cast<Real>(problem[0].rows()));
  return WithinWorkingError(problem, determinant.value(),
                            sensitivity * determinant.product_of_lengths, 4);
}

std::vector<Element> SignAndLogarithm(const MatrixProblem& problem) {
  if (problem[0].HasNan()) return {Unspecified(), NanInRealPart()};
  const ScaledDeterminant determinant = DeterminantOf(problem);
  // Rounding errors leave a zero pivot only where a whole column is zero.
  if (determinant.product_of_lengths == 0) {
    return {Either(Exactly(0), Either(Exactly(1), Exactly(-1))), Exactly(-kInfinity)};
  }
  const Real condition = determinant.of_scaled.condition, size = Magnitude(determinant.value());
  if (!problem.IsWellConditioned(condition)) return {Unspecified(), Unspecified()};
  const Number sign = determinant.value() / size;
  const bool is_complex = IsComplex(problem.node.InputDtypes()[0]);
  return {
      is_complex ? WithinWorkingError(problem, sign, condition, 4) : Exactly(sign),
      WithinWorkingError(problem, std::log(size), condition + determinant.sum_of_logarithms, 4)};
}

Array OneForEachMatrix(const Call& call) {
  SquareSizeOf(call[0]);
  return {call[0].dtype, BatchOf(call[0])};
}

Array Determinants(const Call& call) {
  Array output = OneForEachMatrix(call);
  for (const MatrixProblem& problem : MatrixProblemsOf(call))
    output.elements.push_back(Determinant(problem));
  return output;
}

Arrays LogDeterminants(const Call& call) {
  Arrays outputs(2, OneForEachMatrix(call));
  for (const MatrixProblem& problem : MatrixProblemsOf(call)) {
    const std::vector<Element> parts = SignAndLogarithm(problem);
    for (const int output : {0, 1}) outputs[output].elements.push_back(parts[output]);
  }
  return outputs;
}

// The size of a matrix's singular values, as their root mean square.
Real TypicalSize(const PlainMatrix& a) { return a.Norm() / std::sqrt(static_cast<Real>(a.rows())); }

// The square root whose eigenvalues have positive real parts, by the product form of the
// Denman-Beavers iteration. That is slow, and so gives nothing, if an eigenvalue is near the branch
// cut.
std::optional<PlainMatrix> IteratedRoot(const PlainMatrix& a) {
  constexpr int kMostSteps = 10;
  if (a.rows() == 0) return a;
  const PlainMatrix identity = PlainMatrix::Identity(a.rows());
  const Real size = TypicalSize(a);
  PlainMatrix root = a * (1 / size), excess = root;
  for (int step = 0; step < kMostSteps; ++step) {
    // The error is squared at each step.
    const bool is_last = (excess - identity).Norm() < 1e-10L;
    const Inversion inversion = Invert(excess);
    if (!std::isfinite(inversion.condition)) break;
    root = root * (identity + inversion.inverse) * 0.5L;
    excess = (identity * 2 + excess + inversion.inverse) * 0.25L;
    if (is_last) return root * std::sqrt(size);
  }
  return std::nullopt;
}

constexpr MatrixLaw kSquareRootLaw{
    .outputs = SquareLeftToLaw,
    .is_well_posed =
        [](const MatrixProblem& problem) { return IteratedRoot(problem[0]).has_value(); },
    .require =
        [](const MatrixProblem& problem, const PlainMatrices& results) {
          const PlainMatrix &x = results[0], principal = IteratedRoot(problem[0]).value();
          problem.RequireNear(x * x, problem[0], std::pow(principal.Norm(), 2), "X X = A");
          // Any other root differs from it by twice an eigenvalue or more.
          if ((x - principal).Norm() * Invert(principal).inverse.Norm() > 1) {
            throw LawBroken("X is not the principal root");
          }
        }};

// Takes square roots until the series of log(I + E) converges quickly.
PlainMatrix SeriesLogarithm(const PlainMatrix& a) {
  constexpr int kTerms = 32;
  const PlainMatrix identity = PlainMatrix::Identity(a.rows());
  const Real size = TypicalSize(a);
  PlainMatrix root = a * (1 / size), sum = identity * 0;
  Real power = 1;
  for (; !((root - identity).Norm() < 0.25L); power *= 2) {
    const std::optional<PlainMatrix> next = IteratedRoot(root);
    if (!next) throw UnspecifiedCall("an eigenvalue is near the branch cut");
    root = *next;
  }
  const PlainMatrix excess = root - identity;
  for (int k = kTerms; k > 0; --k) sum = excess * (identity * (1.0L / k) - sum);
  return sum * power + identity * std::log(size);
}

Array MatrixLogarithms(const Call& call) {
  const auto size = static_cast<Real>(SquareSizeOf(call[0]));
  Array output{call[0].dtype, call[0].shape};
  for (const MatrixProblem& problem : MatrixProblemsOf(call)) {
    if (!problem.IsInRange(problem[0].Norm()))
      throw UnspecifiedCall("a matrix is too large or too small");
    const PlainMatrix logarithm = SeriesLogarithm(problem[0]);
    const Real sensitivity = Invert(problem[0]).condition + logarithm.Norm();
    for (const Number value : logarithm.values()) {
      output.elements.push_back(WithinWorkingError(problem, value, sensitivity, 8 * (size + 1)));
    }
  }
  return output;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void DeterminantCases(CaseSet& cases) {
  AddSquareMatrices(cases, MatricesThatNeedPivoting);
  cases.Add({RandomRealOrComplex(cases, {4, 5, 5})});
  cases.Add({Matrix(3, {0, 0, 1, 0, 1, 0, 1, 0, 0})});
  cases.Add({Matrix(3, {1, 0, 2, 3, 0, 4, 5, 0, 6})});
  cases.Add({Matrix(3, {1, 2, 3, 4, 5, 6, 7, 8, 9})});
  // The product of the first pivots is out of range, but that of all is not.
  for (const judge::Real scale : ExtremeScales(cases)) {
    cases.Add(
        {WithEntriesChanged(DominantMatrices(cases, {4, 4}), [&](auto /*i*/, auto j, auto value) {
          return j < 2 ? value * scale : value / scale;
        })});
  }
  cases.Add({WithLeadingNan(DominantMatrices(cases, {2, 2, 2}))});
}

// Their eigenvalues are complex, but far from the negative real axis.
Input MatricesOffTheBranchCut(CaseSet& cases, const Shape& shape) {
  return WithEntriesChanged(DominantMatrices(cases, shape), [](auto i, auto j, auto value) {
    return i == j && value.real() < 0 ? -value : value;
  });
}

void BranchCutCases(CaseSet& cases) {
  AddSquareMatrices(cases, MatricesOffTheBranchCut);
  cases.Add({PositiveDefiniteMatrices(cases, {5, 5})});
  // Eigenvalues on the imaginary axis, and with negative real parts.
  cases.Add({Matrix(2, {0, -2, 2, 0})});
  cases.Add({Matrix(3, {-1, -2, 1, 2, -1, 3, 0, 0, 4})});
  // Equal eigenvalues, and close ones at sizes where their distance is below and above 1.
  cases.Add({Matrix(3, {2, 1, 0, 0, 2, 1, 0, 0, 2})});
  const judge::Real step = std::sqrt(judge::CoarserFormatOf(cases.node()).epsilon());
  const Input close = Matrix(3, {1, 1, 0, 0, 1 + step, 1, 0, 0, 1 + 2 * step});
  for (const judge::Real scale : {1.0L, 1 / step}) cases.Add({ScaledBy(close, scale)});
}

void MatrixRootCases(CaseSet& cases) {
  BranchCutCases(cases);
  cases.Add({WithLeadingNan(MatricesOffTheBranchCut(cases, {2, 2, 2}))});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs MatrixFunctionOps() {
  return {
      {"MatrixDeterminant", Takes(kData).Gives(kData), kFloatOrComplex, ShapeOfDeterminant,
       RunDeterminant, inputs::DeterminantCases, Judged(judge::Determinants)},
      {"LogMatrixDeterminant", Takes(kData).Gives(kData, kData), kFloatOrComplex,
       ShapeOfLogDeterminant, RunLogDeterminant, inputs::DeterminantCases,
       Judged(judge::LogDeterminants)},
      {"MatrixSquareRoot", Takes(kData).Gives(kData), kFloatOrComplex, ShapeOfSquareMatrices,
       RunMatrixFunction<PrincipalSquareRoot>, inputs::MatrixRootCases,
       judge::ByMatrixLaw(judge::kSquareRootLaw)},
      {"MatrixLogarithm", Takes(kData).Gives(kData), kFloatOrComplex, ShapeOfSquareMatrices,
       RunMatrixFunction<PrincipalLogarithm>, inputs::BranchCutCases,
       Judged(judge::MatrixLogarithms)},
  };
}

}  // namespace opcompat::kernels
