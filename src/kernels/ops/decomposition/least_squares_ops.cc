// Systems A X = B of any shape and rank.

#include <limits>
#include <utility>

#include "kernels/op_family.h"
#include "kernels/ops/decomposition/eigen_solvers.h"
#include "kernels/ops/decomposition/matrix_cases.h"
#include "kernels/ops/decomposition/matrix_law.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfLeastSquares(const ShapeContext& context) {
  MatrixSizes a = MatrixSizesOf(context, 0);
  const MatrixSizes b = MatrixSizesOf(context, 1);
  context.WithRank(2, 0);
  MergeSizes(a.rows, b.rows, "the rows of the two sides");
  a.batch = MergeShapes(a.batch, b.batch, "the batch shapes");
  return {a.BatchOf({a.columns, b.columns})};
}

// V diag(s / (s^2 + regularizer)) U^H B.
Tensors RunLeastSquares(const KernelContext& context) {
  const bool is_fast = context.node.Bool("fast", true);
  const int bits = std::max(SignificantBits(context.dtype()), SignificantBits(pb::DT_FLOAT));
  return MapMatrices(context, [&](const WideMatrices& in) {
    const Wide regularizer = in[2](0, 0).real();
    if (regularizer < 0) throw InvalidInput("l2_regularizer must not be negative");
    const WideMatrices svd = FactorSvd(in[0], false);
    WideMatrix weighted = WideProduct(svd[1].adjoint(), in[1]);
    for (Int i = 0; i < weighted.rows(); ++i) {
      const Wide s = svd[0](i, 0).real();
      // Smaller singular values are rounding errors of zero.
      const Wide least =
          std::ldexp(svd[0](0, 0).real(), 1 - bits) * static_cast<Wide>(weighted.rows());
      const Wide slow_weight = s <= least ? 0 : 1 / s;
      const Wide weight = is_fast ? s / (s * s + regularizer) : slow_weight;
      for (Int j = 0; j < weighted.cols(); ++j) weighted(i, j) *= weight;
    }
    return WideMatrices{WideProduct(svd[2], weighted)};
  });
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Arrays LeastSquaresLeftToLaw(const Call& call) {
  const Array &a = call[0], &b = call[1];
  Require(BatchOf(a) == BatchOf(b) && RowCountOf(a) == RowCountOf(b), "the two sides do not match");
  if (!(Scalar(call[2]).real() >= 0)) throw UnspecifiedCall("the regularizer is negative");
  return {LeftToLaw(a.dtype, Joined(BatchOf(a), {a.shape.back(), b.shape.back()}))};
}

// Only the fast method has a regularizer.
void UnpackRegularizer(MatrixProblem& problem) {
  if (!problem.node.Bool("fast", true)) problem.operands[2](0, 0) = 0;
}

struct RowSpace {
  // Projects a vector on the span of the columns of A^H.
  PlainMatrix projector;
  std::int64_t rank = 0;
  // An estimate of the largest singular value over the least that is not zero.
  Real condition = 1;
};

// Gram-Schmidt that takes the longest remaining row at each step.
RowSpace RowSpaceOf(const PlainMatrix& a) {
  constexpr Real kZero = 64 * std::numeric_limits<Real>::epsilon();
  RowSpace space{PlainMatrix::Identity(a.columns()) * 0};
  const Real norm = a.Norm();
  for (PlainMatrix rest = a.Adjoint(); space.rank < std::min(a.rows(), a.columns()); ++space.rank) {
    PlainMatrix longest = rest.Column(0);
    for (std::int64_t j = 1; j < rest.columns(); ++j) {
      PlainMatrix column = rest.Column(j);
      if (column.Norm() > longest.Norm()) longest = std::move(column);
    }
    if (longest.Norm() <= kZero * norm) break;
    const PlainMatrix unit = longest * (1 / longest.Norm()), parts = unit.Adjoint() * rest;
    space.condition = std::max(space.condition, norm / parts.Norm());
    space.projector = space.projector + unit * unit.Adjoint();
    rest = rest - unit * parts;
  }
  return space;
}

// The condition number of the regularized problem. The fast method needs one of full rank.
Real RegularizedCondition(const MatrixProblem& problem, const RowSpace& space) {
  const PlainMatrix& a = problem[0];
  const Real regularizer = problem[2](0, 0).real();
  Real plain = space.condition;
  if (space.rank < std::min(a.rows(), a.columns()) && problem.node.Bool("fast", true)) {
    plain = std::numeric_limits<Real>::infinity();
  }
  return regularizer > 0 ? std::min(plain, 1 + a.Norm() / std::sqrt(regularizer)) : plain;
}

bool HasClearLeastSquares(const MatrixProblem& problem) {
  const Real norm = problem[0].Norm();
  const Real condition = RegularizedCondition(problem, RowSpaceOf(problem[0]));
  // The fast method is documented to form A^H A, which in half has the range of a float.
  const bool forms_square =
      problem.node.Bool("fast", true) &&
      WorkingEpsilon(CoarserFormatOf(problem.node)) == CoarserFormatOf(problem.node).epsilon();
  return problem.IsWellConditioned(condition * condition) &&
         (norm == 0 || problem.IsInRange(problem[1].Norm() / norm * condition)) &&
         (!forms_square || problem.IsInRange(norm * norm));
}

// The gradient of the error is zero, and X has no part that A maps to zero.
void RequireLeastSquares(const MatrixProblem& problem, const PlainMatrices& results) {
  const PlainMatrix &a = problem[0], &x = results[0], adjoint = a.Adjoint();
  const Real regularizer = problem[2](0, 0).real(), norm = a.Norm();
  const RowSpace space = RowSpaceOf(a);
  const Real condition = RegularizedCondition(problem, space);
  for (std::int64_t j = 0; j < x.columns(); ++j) {
    const PlainMatrix column = x.Column(j), b = problem[1].Column(j);
    const Real size = (norm * norm + regularizer) * column.Norm() + norm * b.Norm();
    problem.RequireNear(adjoint * (a * column) + column * regularizer, adjoint * b,
                        a.rows() < a.columns() ? condition * size : size,
                        "(A^H A + l2 I) X = A^H B");
    // A regularizer leaves only one solution.
    if (regularizer > 0) continue;
    problem.RequireNear(space.projector * column, column, column, condition,
                        "X = the shortest solution");
  }
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void LeastSquaresCases(CaseSet& cases) {
  const Attrs slow{{"fast", false}};
  const auto add = [&](const Input& a, std::int64_t columns, judge::Real regularizer,
                       const Attrs& attrs) {
    Shape b = a.shape;
    b.back() = columns;
    cases.Add({a, Data(b), Scalar(regularizer)}, attrs);
  };
  for (const Attrs& attrs : {Attrs{}, slow}) {
    for (const Shape& shape :
         std::vector<Shape>{{2, 4, 3}, {2, 5}, {3, 3}, {1, 1}, {kLargeMatrix, 5}}) {
      for (const judge::Real regularizer : {0, 3})
        add(DominantMatrices(cases, shape), 2, regularizer, attrs);
    }
    for (const Shape& shape : std::vector<Shape>{{0, 2, 2}, {2, 0}, {0, 2}})
      add(Data(shape), 1, 0, attrs);
    add(Data({2, 2}), 0, 0, attrs);
    cases.AddLongSums([attrs](auto count, auto term) {
      return Sample{{Constant({count, 1}, term), Constant({count, 1}, 1), Scalar(0)}, attrs};
    });
  }
  // Matrices without full rank.
  for (const Input& a : {Constant({4, 2}, 1), Matrix(3, {1, 0, 2, 0, 0, 0}), Constant({2, 2}, 0)}) {
    add(a, 2, 0, slow);
    add(a, 2, 2, {});
  }
  for (const judge::Real scale : ExtremeScales(cases)) {
    cases.Add({ScaledBy(DominantMatrices(cases, {3, 2}), scale),
               ScaledBy(RandomRealOrComplex(cases, {3, 1}), scale), Scalar(0)},
              slow);
  }
  cases.Add({DominantMatrices(cases, {2, 3, 2}),
             WithLeadingNan(RandomRealOrComplex(cases, {2, 3, 1})), Scalar(0)});
  cases.Add({Data({3, 2}), Data({2, 1}), Scalar(0)});
  cases.Add({Data({3, 2}), Data({3, 1}), Vector({1, 1})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs LeastSquaresOps() {
  return {{"MatrixSolveLs", Takes(kData, kData, kFloating).Gives(kData), kFloatOrComplex,
           ShapeOfLeastSquares, RunLeastSquares, inputs::LeastSquaresCases,
           judge::ByMatrixLaw({judge::LeastSquaresLeftToLaw, judge::UnpackRegularizer,
                               judge::HasClearLeastSquares, judge::RequireLeastSquares})}};
}

}  // namespace opcompat::kernels
