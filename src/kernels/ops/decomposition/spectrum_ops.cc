// Eigenvalues and singular values, with their vectors.

#include "kernels/op_family.h"
#include "kernels/ops/decomposition/eigen_solvers.h"
#include "kernels/ops/decomposition/matrix_cases.h"
#include "kernels/ops/decomposition/matrix_law.h"

namespace opcompat::kernels {
namespace {

// Vectors that are not asked for are left as a scalar, as TensorFlow's CPU kernels leave them.
Shapes ShapeOfEigenpairs(const ShapeContext& context) {
  const MatrixSizes sizes = SquareSizesOf(context, 0);
  const bool has_vectors = context.node().Bool("compute_v", true);
  return {sizes.BatchOf({sizes.rows}),
          has_vectors ? sizes.BatchOf({sizes.rows, sizes.rows}) : Shape{}};
}

template <WideMatrices (*kEigenpairs)(const WideMatrix&)>
Tensors RunEigenpairs(const KernelContext& context) {
  return MapMatrices(context, [&](const WideMatrices& in) {
    WideMatrices results = kEigenpairs(in[0]);
    if (!context.node.Bool("compute_v", true)) results.resize(1);
    return results;
  });
}

Shapes ShapeOfSvd(const ShapeContext& context) {
  const MatrixSizes sizes = MatrixSizesOf(context, 0);
  const auto vectors = [&](Int length) -> MaybeShape {
    if (!context.node().Bool("compute_uv", true)) return Shape{};
    return sizes.BatchOf(
        {length, context.node().Bool("full_matrices", false) ? length : sizes.Smaller()});
  };
  return {sizes.BatchOf({sizes.Smaller()}), vectors(sizes.rows), vectors(sizes.columns)};
}

Tensors RunSvd(const KernelContext& context) {
  const bool has_vectors = context.node.Bool("compute_uv", true);
  const bool is_full = has_vectors && context.node.Bool("full_matrices", false);
  return MapMatrices(context, [&](const WideMatrices& in) {
    WideMatrices results = FactorSvd(in[0], is_full);
    if (!has_vectors) results.resize(1);
    return results;
  });
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array UnusedVectors(pb::DataType dtype) { return Filled(dtype, {}, Unspecified()); }

Arrays EigenpairsLeftToLaw(const Call& call) {
  const pb::DataType dtype = call.node.OutputDtypes().at(0);
  if (call.node.Find("Tout") != nullptr && !IsComplex(dtype)) {
    throw UnspecifiedCall("the dtype cannot hold every eigenvalue");
  }
  return {
      LeftToLaw(dtype, Joined(BatchOf(call[0]), {SquareSizeOf(call[0])})),
      call.node.Bool("compute_v", true) ? LeftToLaw(dtype, call[0].shape) : UnusedVectors(dtype)};
}

PlainMatrix OnDiagonal(const PlainMatrix& values, std::int64_t rows, std::int64_t columns) {
  return {rows, columns, [&](auto i, auto j) { return i == j ? values(i, 0) : 0; }};
}

// `sign` is 1 for values that must not decrease, and -1 for values that must not increase.
void RequireRealAndSorted(const MatrixProblem& problem, const PlainMatrix& values, Real sign) {
  const Real allowed = problem.Accuracy() * problem[0].Norm();
  for (std::int64_t i = 0; i < values.rows(); ++i) {
    if (!IsFinite(values(i, 0))) throw LawBroken("a value is not finite");
    if (std::abs(values(i, 0).imag()) > allowed) throw LawBroken("a value is not real");
    if (i > 0 && sign * values(i, 0).real() < sign * values(i - 1, 0).real()) {
      throw LawBroken("the values are not sorted");
    }
  }
}

// Catches a result that repeats one eigenvalue and omits another, which the residuals do not show.
void RequirePowerSums(const MatrixProblem& problem, const PlainMatrix& a,
                      const PlainMatrix& values) {
  const PlainMatrix diagonal = OnDiagonal(values, a.rows(), a.rows());
  PlainMatrix of_matrix = a, of_values = diagonal;
  for (const Real power : {1, 2, 3}) {
    const auto trace = [](const PlainMatrix& matrix) {
      return PlainMatrix::Identity(1) * matrix.Trace();
    };
    const Real size = power * std::sqrt(static_cast<Real>(a.rows())) * std::pow(a.Norm(), power);
    problem.RequireNear(trace(of_values), trace(of_matrix), size,
                        "the sum of e^k = the trace of A^k");
    of_matrix = of_matrix * a;
    of_values = of_values * diagonal;
  }
}

// Without its vector, an eigenvalue e is checked by whether A - e I is singular to within rounding
// errors.
void RequireEigenvalues(const MatrixProblem& problem, const PlainMatrix& a,
                        const PlainMatrix& values) {
  RequirePowerSums(problem, a, values);
  const Real allowed = problem.Accuracy() * a.Norm();
  for (const Number value : values.values()) {
    const Inversion shifted = Invert(a - PlainMatrix::Identity(a.rows()) * value);
    const Real distance = std::isinf(shifted.condition) ? 0 : 1 / shifted.inverse.Norm();
    RequireWithin(distance, allowed, "a value");
  }
}

void RequireEigenvectors(const MatrixProblem& problem, const PlainMatrices& results) {
  const PlainMatrix &a = problem[0], &v = results[1];
  problem.RequireNear(a * v, v * OnDiagonal(results[0], a.rows(), a.rows()), a.Norm(),
                      "A V = V diag(e)");
}

constexpr MatrixLaw kHermitianEigenpairsLaw{
    .outputs = EigenpairsLeftToLaw,
    .unpack = [](MatrixProblem& problem) { problem.operands[0] = problem[0].MirroredLower(); },
    .require =
        [](const MatrixProblem& problem, const PlainMatrices& results) {
          RequireRealAndSorted(problem, results[0], 1);
          if (results.size() == 1) return RequireEigenvalues(problem, problem[0], results[0]);
          problem.RequireOrthonormalColumns(results[1], "V^H V = I");
          RequireEigenvectors(problem, results);
        }};

// The eigenvalues may come in any order.
constexpr MatrixLaw kGeneralEigenpairsLaw{
    .outputs = EigenpairsLeftToLaw,
    .require = [](const MatrixProblem& problem, const PlainMatrices& results) {
      if (results.size() == 1) return RequireEigenvalues(problem, problem[0], results[0]);
      for (std::int64_t j = 0; j < results[1].columns(); ++j) {
        problem.RequireOrthonormalColumns(results[1].Column(j), "an eigenvector's length = 1");
      }
      RequireEigenvectors(problem, results);
      RequirePowerSums(problem, problem[0], results[0]);
    }};

Arrays SvdLeftToLaw(const Call& call) {
  const Array& a = call[0];
  const std::int64_t rows = RowCountOf(a), columns = a.shape.back(),
                     count = std::min(rows, columns);
  const auto vectors = [&](std::int64_t length) {
    if (!call.node.Bool("compute_uv", true)) return UnusedVectors(a.dtype);
    const bool is_full = call.node.Bool("full_matrices", false);
    return LeftToLaw(a.dtype, Joined(BatchOf(a), {length, is_full ? length : count}));
  };
  return {LeftToLaw(a.dtype, Joined(BatchOf(a), {count})), vectors(rows), vectors(columns)};
}

// The eigenvalues of [0 A; A^H 0] are the singular values of A, their negatives, and zeros.
void RequireSingularValues(const MatrixProblem& problem, const PlainMatrix& values) {
  const PlainMatrix& a = problem[0];
  const std::int64_t size = a.rows() + a.columns(), count = values.rows();
  const PlainMatrix lower(size, size, [&](auto i, auto j) {
    return i >= a.columns() && j < a.columns() ? a(i - a.columns(), j) : 0;
  });
  const PlainMatrix spectrum(size, 1, [&](auto i, auto /*j*/) {
    if (i >= 2 * count) return Number(0);
    return i < count ? values(i, 0) : -values(i - count, 0);
  });
  RequireEigenvalues(problem, lower.MirroredLower(), spectrum);
}

void RequireSvd(const MatrixProblem& problem, const PlainMatrices& results) {
  const PlainMatrix &a = problem[0], &s = results[0];
  RequireRealAndSorted(problem, s, -1);
  if (s.rows() > 0 && s.values().back().real() < 0) throw LawBroken("a singular value is negative");
  if (results.size() == 1) return RequireSingularValues(problem, s);
  const PlainMatrix &u = results[1], &v = results[2];
  problem.RequireOrthonormalColumns(u, "U^H U = I");
  problem.RequireOrthonormalColumns(v, "V^H V = I");
  problem.RequireNear(u * OnDiagonal(s, u.columns(), v.columns()) * v.Adjoint(), a, a.Norm(),
                      "U diag(s) V^H = A");
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Repeated, zero and already separated eigenvalues.
std::vector<Input> MatricesWithSpecialSpectra() {
  return {Constant({4, 4}, 1), Constant({2, 2}, 0), Matrix(3, {1, 0, 0, 0, -3, 0, 0, 0, 2}),
          Matrix(3, {2, 0, 0, 0, 2, 0, 0, 0, 2}), Matrix(2, {0, 1, 1, 0})};
}

// Each matrix with and without its vectors, for which the attr `flag` asks.
void AddWithAndWithoutVectors(CaseSet& cases, const char* flag,
                              const std::vector<Input>& matrices) {
  for (const Input& matrix : matrices) {
    cases.Add({matrix});
    cases.Add({matrix}, {{flag, false}});
  }
}

void AddEigenpairCases(CaseSet& cases, MatrixKind kind) {
  AddSquareMatrices(cases, kind);
  AddWithAndWithoutVectors(cases, "compute_v", {WithLeadingNan(kind(cases, {2, 2, 2}))});
  for (const Shape& shape : std::vector<Shape>{{2, 3, 3}, {1, 1}, {7, 7}, {0, 0}}) {
    cases.Add({kind(cases, shape)}, {{"compute_v", false}});
  }
  AddWithAndWithoutVectors(cases, "compute_v", MatricesWithSpecialSpectra());
}

void HermitianEigenpairCases(CaseSet& cases) {
  AddEigenpairCases(cases, HermitianMatrices);
  cases.Add({WithNanOutsideTriangle(HermitianMatrices(cases, {4, 4}), true)});
}

void GeneralEigenpairCases(CaseSet& cases) {
  AddEigenpairCases(cases, RandomRealOrComplex);
  // A rotation, a cycle, on which plain QR iteration stalls, and a matrix with one eigenvector.
  AddWithAndWithoutVectors(
      cases, "compute_v",
      {Matrix(2, {0, -1, 1, 0}), Matrix(3, {0, 0, 1, 1, 0, 0, 0, 1, 0}), Matrix(2, {2, 1, 0, 2})});
}

void SvdCases(CaseSet& cases) {
  for (const Shape& shape :
       std::vector<Shape>{{2, 4, 3}, {2, 5}, {3, 3}, {1, 1}, {0, 2, 2}, {2, 0}, {0, 2}}) {
    AddWithAndWithoutVectors(cases, "compute_uv", {Data(shape)});
    cases.Add({Data(shape)}, {{"full_matrices", true}});
  }
  cases.Add({Data({3, 2})}, {{"compute_uv", false}, {"full_matrices", true}});
  cases.Add({Data({kLargeMatrix, kLargeMatrix - 2})});
  AddWithAndWithoutVectors(cases, "compute_uv", MatricesWithSpecialSpectra());
  for (const judge::Real scale : ExtremeScales(cases)) {
    cases.Add({ScaledBy(DominantMatrices(cases, {3, 2}), scale)});
  }
  cases.Add({WithLeadingNan(RandomRealOrComplex(cases, {2, 2, 2}))});
  cases.AddLongSums([](auto count, auto term) { return Sample{{Constant({count, 1}, term)}}; });
  cases.Add({Data({3})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SpectrumOps() {
  return {
      {"SelfAdjointEigV2", Takes(kData).Gives(kData, kData), kFloatOrComplex, ShapeOfEigenpairs,
       RunEigenpairs<HermitianEigenpairs>, inputs::HermitianEigenpairCases,
       judge::ByMatrixLaw(judge::kHermitianEigenpairsLaw)},
      {"Eig", Takes(kOwnDtype).Gives(kData, kData), kFloatOrComplex, ShapeOfEigenpairs,
       RunEigenpairs<GeneralEigenpairs>, inputs::GeneralEigenpairCases,
       judge::ByMatrixLaw(judge::kGeneralEigenpairsLaw)},
      {"Svd", Takes(kData).Gives(kData, kData, kData), kFloatOrComplex, ShapeOfSvd, RunSvd,
       inputs::SvdCases,
       judge::ByMatrixLaw({.outputs = judge::SvdLeftToLaw, .require = judge::RequireSvd})},
  };
}

}  // namespace opcompat::kernels
