#include "kernels/ops/decomposition/matrix_law.h"

#include <algorithm>
#include <cmath>

#include "kernels/judge/slices.h"

namespace opcompat::judge {
namespace {

Shape SharedBatchOf(const Call& call) {
  Shape batch;
  for (const Array& input : call.inputs) {
    if (input.rank() > 0) batch = BroadcastShape(batch, BatchOf(input));
  }
  return batch;
}

PlainMatrix MatrixFrom(const Array& array, std::int64_t place, std::int64_t rows,
                       std::int64_t columns) {
  return {rows, columns,
          [&](auto i, auto j) { return array.elements[(place * rows + i) * columns + j].value; }};
}

PlainMatrix OperandAt(const Array& input, const Index& place) {
  if (input.rank() == 0) return MatrixFrom(input, 0, 1, 1);
  const Shape batch = BatchOf(input);
  Index own = From(place, std::ssize(place) - std::ssize(batch));
  for (std::size_t axis = 0; axis < own.size(); ++axis) own[axis] %= batch[axis];
  return MatrixFrom(input, static_cast<std::int64_t>(OffsetOf(own, batch)), RowCountOf(input),
                    input.shape.back());
}

// An output that an attr switches off is a scalar, and has no part for each place.
PlainMatrices ResultsAt(const Arrays& outputs, const Shape& batch, std::int64_t place) {
  PlainMatrices results;
  for (const Array& output : outputs) {
    if (output.rank() == 0) continue;
    const Shape sizes = Joined(From(output.shape, std::ssize(batch)), {1});
    results.push_back(MatrixFrom(output, place, sizes[0], sizes[1]));
  }
  return results;
}

std::vector<MatrixProblem> UnpackedProblems(const MatrixLaw& law, const Call& call) {
  std::vector<MatrixProblem> problems = MatrixProblemsOf(call);
  if (law.unpack != nullptr) std::ranges::for_each(problems, law.unpack);
  return problems;
}

bool AnyHasNan(const PlainMatrices& matrices) {
  return std::ranges::any_of(matrices, &PlainMatrix::HasNan);
}

Arrays OutputsIfWellPosed(const MatrixLaw& law, const Call& call) {
  Arrays outputs = law.outputs(call);
  for (const MatrixProblem& problem : UnpackedProblems(law, call)) {
    if (AnyHasNan(problem.operands)) continue;
    for (const PlainMatrix& operand : problem.operands) {
      if (!problem.IsInRange(operand.Norm()))
        throw UnspecifiedCall("a matrix is too large or too small");
    }
    if (law.is_well_posed != nullptr && !law.is_well_posed(problem)) {
      throw UnspecifiedCall("the problem is ill-posed, or nearly so");
    }
  }
  return outputs;
}

void RequireAtEachPlace(const MatrixLaw& law, const Call& call, const Arrays& outputs) {
  const Shape batch = SharedBatchOf(call);
  std::int64_t place = 0;
  for (const MatrixProblem& problem : UnpackedProblems(law, call)) {
    const PlainMatrices results = ResultsAt(outputs, batch, place++);
    if (!AnyHasNan(problem.operands)) {
      law.require(problem, results);
    } else if (!AnyHasNan(results) && !results[0].values().empty()) {
      throw LawBroken("a NaN in the input has no effect");
    }
  }
}

void RequireColumnNear(const MatrixProblem& problem, const PlainMatrix& difference,
                       std::int64_t column, Real size, std::string_view law) {
  const Real error = difference.Column(column).Norm(), allowed = problem.Accuracy() * size;
  // An infinite result would otherwise allow itself any error.
  if (!std::isfinite(error) || !std::isfinite(allowed)) {
    throw LawBroken("{} fails on a value that is not finite", law);
  }
  RequireWithin(error, allowed, law);
}

}  // namespace

Real MatrixProblem::Accuracy() const {
  // The textbook bounds grow with the size until they allow any result.
  constexpr Real kMostLost = 1.0L / 32;
  const auto size = static_cast<Real>(std::max(operands[0].rows(), operands[0].columns()));
  return 2 * CoarserFormatOf(node).epsilon() +
         std::min(8 * (size + 1) * WorkingEpsilon(CoarserFormatOf(node)), kMostLost);
}

bool MatrixProblem::IsWellConditioned(Real condition) const {
  return condition * WorkingEpsilon(CoarserFormatOf(node)) < 1e-3L;
}

bool MatrixProblem::IsInRange(Real norm) const {
  const FloatFormat& format = CoarserFormatOf(node);
  return norm == 0 || (norm >= 4 * format.min_normal() && norm <= format.max() / 4);
}

void MatrixProblem::RequireNear(const PlainMatrix& got, const PlainMatrix& want, Real size,
                                std::string_view law) const {
  const PlainMatrix difference = got - want;
  for (std::int64_t j = 0; j < got.columns(); ++j)
    RequireColumnNear(*this, difference, j, size, law);
}

void MatrixProblem::RequireNear(const PlainMatrix& got, const PlainMatrix& want,
                                const PlainMatrix& sizes, Real factor, std::string_view law) const {
  const PlainMatrix difference = got - want;
  for (std::int64_t j = 0; j < got.columns(); ++j) {
    const Real size = sizes.Column(j).Norm() + CoarserFormatOf(node).min_normal();
    RequireColumnNear(*this, difference, j, factor * size, law);
  }
}

void MatrixProblem::RequireOrthonormalColumns(const PlainMatrix& matrix,
                                              std::string_view law) const {
  RequireNear(matrix.Adjoint() * matrix, PlainMatrix::Identity(matrix.columns()), 1, law);
}

std::vector<MatrixProblem> MatrixProblemsOf(const Call& call) {
  std::vector<MatrixProblem> problems;
  ForEachIndex(SharedBatchOf(call), [&](const Index& place) {
    problems.push_back({call.node, {}});
    for (const Array& input : call.inputs)
      problems.back().operands.push_back(OperandAt(input, place));
  });
  return problems;
}

std::int64_t RowCountOf(const Array& matrices) { return matrices.shape[BatchOf(matrices).size()]; }

std::int64_t SquareSizeOf(const Array& matrices) {
  const std::int64_t size = RowCountOf(matrices);
  Require(size == matrices.shape.back(), "the matrices are not square");
  return size;
}

Array TriangleLeftToLaw(pb::DataType dtype, const Shape& shape, bool is_lower) {
  return Build(dtype, shape, [&](const Index& index) {
    const std::int64_t above = index.back() - index[index.size() - 2];
    return (is_lower ? above > 0 : above < 0) ? Exactly(0) : Element{.bound = Bound::kByLaw};
  });
}

Arrays SquareLeftToLaw(const Call& call) {
  SquareSizeOf(call[0]);
  return {LeftToLaw(call[0].dtype, call[0].shape)};
}

kernels::Check ByMatrixLaw(const MatrixLaw& law) {
  return kernels::ByLaw(
      [law](const Call& call) { return OutputsIfWellPosed(law, call); },
      [law](const Call& call, const Arrays& outputs) { RequireAtEachPlace(law, call, outputs); });
}

}  // namespace opcompat::judge
