// Square systems A X = B, where A is stored whole, as a triangle or as a band.

#include "kernels/op_family.h"
#include "kernels/ops/decomposition/eigen_solvers.h"
#include "kernels/ops/decomposition/matrix_cases.h"
#include "kernels/ops/decomposition/matrix_law.h"

namespace opcompat::kernels {
namespace {

// `size` is that of A, whose batch broadcasts with that of B if `broadcasts`.
Shapes ShapeOfSolution(const ShapeContext& context, const MaybeShape& batch, Int size,
                       bool broadcasts) {
  MatrixSizes b = MatrixSizesOf(context, 1);
  b.batch = broadcasts ? BroadcastShapes(batch, b.batch)
                       : MergeShapes(batch, b.batch, "the batch shapes");
  return {b.BatchOf({MergeSizes(size, b.rows, "the rows of the two sides"), b.columns})};
}

template <bool kBroadcasts>
Shapes ShapeOfSquareSolve(const ShapeContext& context) {
  const MatrixSizes a = SquareSizesOf(context, 0);
  return ShapeOfSolution(context, a.batch, a.rows, kBroadcasts);
}

Shapes ShapeOfBandedSolve(const ShapeContext& context) {
  const MatrixSizes bands = MatrixSizesOf(context, 0);
  if (IsKnown(bands.rows)) AtLeast(bands.rows, 1, "the count of bands");
  return ShapeOfSolution(context, bands.batch, bands.columns, true);
}

Shapes ShapeOfTridiagonalSolve(const ShapeContext& context) {
  if (context.node().Bool("perturb_singular", false) &&
      !context.node().Bool("partial_pivoting", true)) {
    throw InvalidInput("perturb_singular needs partial_pivoting");
  }
  const MatrixSizes bands = MatrixSizesOf(context, 0);
  MergeSizes(bands.rows, 3, "the given and the needed count of diagonals");
  return ShapeOfSolution(context, bands.batch, bands.columns, false);
}

WideMatrices SolveWhole(const OpNode& node, const WideMatrix& a, const WideMatrix& b) {
  return {FactorLu(node.Bool("adjoint", false) ? WideMatrix(a.adjoint()) : a).Solve(b)};
}

WideMatrices SolveTriangular(const OpNode& node, const WideMatrix& a, const WideMatrix& b) {
  const bool is_lower = node.Bool("lower", true);
  if (node.Bool("adjoint", false)) return {SolveTriangle(a.adjoint(), !is_lower, b)};
  return {SolveTriangle(a, is_lower, b)};
}

// Column i of `bands` holds row i of the matrix from right to left, and row `main` its diagonal.
WideMatrix ExpandBands(const WideMatrix& bands, Int main) {
  const Int size = bands.cols();
  NumElements({size, size});  // Throws if the whole matrix is past the size limit.
  WideMatrix matrix = WideMatrix::Zero(size, size);
  for (Int band = 0; band < bands.rows(); ++band) {
    const Int offset = main - band;
    for (Int i = std::max<Int>(0, -offset); i < std::min(size, size - offset); ++i) {
      matrix(i, i + offset) = bands(band, i);
    }
  }
  return matrix;
}

WideMatrices SolveBanded(const OpNode& node, const WideMatrix& bands, const WideMatrix& b) {
  return SolveTriangular(node, ExpandBands(bands, node.Bool("lower", true) ? 0 : bands.rows() - 1),
                         b);
}

WideMatrices SolveTridiagonal(const OpNode& node, const WideMatrix& bands, const WideMatrix& b) {
  const WideMatrix a = ExpandBands(bands, 1);
  LuFactors factors = FactorLu(a);
  if (node.Bool("perturb_singular", false)) {
    const Wide least = std::ldexp(a.norm(), -SignificantBits(node.InputDtypes()[0]));
    for (Int i = 0; i < a.rows(); ++i) {
      if (std::abs(factors.packed(i, i)) < least) factors.packed(i, i) = least;
    }
  }
  return {factors.Solve(b)};
}

template <WideMatrices (*kSolve)(const OpNode&, const WideMatrix&, const WideMatrix&)>
Tensors RunSolve(const KernelContext& context) {
  return MapMatrices(context,
                     [&](const WideMatrices& in) { return kSolve(context.node, in[0], in[1]); });
}

Tensors RunMatrixInverse(const KernelContext& context) {
  return MapMatrices(context, [&](const WideMatrices& in) {
    return SolveWhole(context.node, in[0], WideMatrix::Identity(in[0].rows(), in[0].rows()));
  });
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Arrays SolutionLeftToLaw(const Call& call, bool broadcasts) {
  const Array &a = call[0], &b = call[1];
  Require(broadcasts || BatchOf(a) == BatchOf(b), "the batch shapes differ");
  const Shape batch = BroadcastShape(BatchOf(a), BatchOf(b));
  Require(a.shape.back() == RowCountOf(b), "the two sides differ in their rows");
  return {LeftToLaw(b.dtype, Joined(batch, From(b.shape, b.rank() - 2)))};
}

template <bool kBroadcasts>
Arrays SquareSolution(const Call& call) {
  SquareSizeOf(call[0]);
  return SolutionLeftToLaw(call, kBroadcasts);
}

Arrays BandedSolution(const Call& call) {
  Require(RowCountOf(call[0]) > 0, "there are no bands");
  return SolutionLeftToLaw(call, true);
}

Arrays TridiagonalSolution(const Call& call) {
  Require(RowCountOf(call[0]) == 3, "there are not three diagonals");
  Require(call.node.Bool("partial_pivoting", true) || !call.node.Bool("perturb_singular", false),
          "perturb_singular needs partial_pivoting");
  return SolutionLeftToLaw(call, false);
}

void UnpackWhole(MatrixProblem& problem) {
  if (problem.node.Bool("adjoint", false)) problem.operands[0] = problem[0].Adjoint();
}

void UnpackInverse(MatrixProblem& problem) {
  problem.operands.push_back(PlainMatrix::Identity(problem[0].rows()));
  UnpackWhole(problem);
}

void UnpackTriangle(MatrixProblem& problem) {
  problem.operands[0] = problem[0].Triangle(problem.node.Bool("lower", true));
  UnpackWhole(problem);
}

// The stored rows are the diagonals from the highest down, of which `above` are above the main one.
void UnpackDiagonals(MatrixProblem& problem, std::int64_t above) {
  const PlainMatrix& stored = problem[0];
  problem.operands[0] = PlainMatrix(stored.columns(), stored.columns(), [&](auto i, auto j) {
    const std::int64_t row = above + i - j;
    return row >= 0 && row < stored.rows() ? stored(row, i) : 0;
  });
}

void UnpackBands(MatrixProblem& problem) {
  UnpackDiagonals(problem, problem.node.Bool("lower", true) ? 0 : problem[0].rows() - 1);
  UnpackWhole(problem);
}

void UnpackTridiagonal(MatrixProblem& problem) { UnpackDiagonals(problem, 1); }

bool HasClearSolution(const MatrixProblem& problem) {
  const Inversion inversion = Invert(problem[0]);
  return problem.IsWellConditioned(inversion.condition) &&
         problem.IsInRange((inversion.inverse * problem[1]).Norm());
}

bool IsTridiagonalSolvable(const MatrixProblem& problem) {
  const PlainMatrix& a = problem[0];
  // A pivot that is moved by a rounding error gives a large solution with a small residual.
  if (problem.node.Bool("perturb_singular", false)) {
    const Real ratio = problem[1].Norm() / a.Norm();
    return problem.IsInRange(ratio) && problem.IsInRange(ratio / std::pow(problem.Accuracy(), 2));
  }
  // Without pivoting, elimination is stable only if the diagonal outweighs the rest of each row.
  for (std::int64_t i = 0; i < a.rows() && !problem.node.Bool("partial_pivoting", true); ++i) {
    const Number left = i > 0 ? a(i, i - 1) : 0, right = i + 1 < a.rows() ? a(i, i + 1) : 0;
    if (Magnitude(a(i, i)) < Magnitude(left) + Magnitude(right)) return false;
  }
  return HasClearSolution(problem);
}

void RequireSolution(const MatrixProblem& problem, const PlainMatrices& results) {
  const PlainMatrix &a = problem[0], &x = results[0];
  problem.RequireNear(a * x, problem[1], x, a.Norm(), "A X = B");
}

kernels::Check SolvesSystem(Arrays (*outputs)(const Call&), void (*unpack)(MatrixProblem&),
                            bool (*is_well_posed)(const MatrixProblem&) = HasClearSolution) {
  return ByMatrixLaw({outputs, unpack, is_well_posed, RequireSolution});
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// `left` makes the stored form of a batch of systems of that size.
void AddSystems(CaseSet& cases, const std::function<Input(const Shape&, std::int64_t)>& left,
                const Attrs& attrs) {
  const auto add = [&](const Shape& batch, std::int64_t size, std::int64_t columns) {
    cases.Add({left(batch, size), Data(judge::Joined(batch, {size, columns}))}, attrs);
  };
  add({2}, 3, 2);
  add({}, 1, 1);
  add({}, 2, kLargeMatrix);
  add({}, kLargeMatrix, 1);
  add({0}, 2, 1);
  add({}, 0, 2);
  add({}, 2, 0);
  for (const judge::Real scale : ExtremeScales(cases)) {
    cases.Add({ScaledBy(left({}, 4), scale), ScaledBy(RandomRealOrComplex(cases, {4, 2}), scale)},
              attrs);
  }
  cases.Add({left({2}, 2), WithLeadingNan(RandomRealOrComplex(cases, {2, 2, 1}))}, attrs);
  cases.Add({left({}, 3), Data({2, 1})}, attrs);
  cases.Add({left({2}, 2), Data({3, 2, 1})}, attrs);
}

void MatrixInverseCases(CaseSet& cases) {
  AddSquareMatrices(cases, MatricesThatNeedPivoting);
  cases.RepeatWithEachFlagFlipped({"adjoint"});
  cases.Add({RandomRealOrComplex(cases, {3, 5, 5})});
  cases.Add({WithLeadingNan(DominantMatrices(cases, {2, 2, 2}))});
}

void MatrixSolveCases(CaseSet& cases) {
  AddSystems(cases,
             [&](const Shape& batch, std::int64_t size) {
               return MatricesThatNeedPivoting(cases, judge::Joined(batch, {size, size}));
             },
             {});
  cases.RepeatWithEachFlagFlipped({"adjoint"});
  cases.Add({RandomRealOrComplex(cases, {3, 5, 5}), Data({3, 5, 5})});
  cases.Add({Data({2, 3}), Data({2, 1})});
}

// `left` makes the stored form of lower or upper triangles, with NaN wherever it must not be read.
void AddTriangularSystems(CaseSet& cases,
                          Input (*left)(CaseSet&, const Shape&, std::int64_t, bool)) {
  for (const bool is_lower : {true, false}) {
    const auto triangles = [&](const Shape& batch, std::int64_t size) {
      return left(cases, batch, size, is_lower);
    };
    AddSystems(cases, triangles, {{"lower", is_lower}});
    for (const std::int64_t columns : {1, 5}) {
      cases.Add({triangles({2}, 5), Data({2, 5, columns})},
                {{"lower", is_lower}, {"adjoint", true}});
    }
  }
  cases.Add({left(cases, {2, 1}, 3, true), Data({3, 3, 2})});
  cases.Add({left(cases, {2}, 3, true), Data({3, 2})});
}

void TriangularSolveCases(CaseSet& cases) {
  AddTriangularSystems(cases,
                       [](CaseSet& set, const Shape& batch, std::int64_t size, bool is_lower) {
                         return WithNanOutsideTriangle(
                             DominantMatrices(set, judge::Joined(batch, {size, size})), is_lower);
                       });
  cases.Add({Data({2, 3}), Data({3, 1})});
}

// `count` diagonals, of which the main one is in row `main` and outweighs the others. The places
// that lie outside the matrix hold NaN.
Input RandomBands(CaseSet& cases, const Shape& batch, std::int64_t size, std::int64_t count,
                  std::int64_t main) {
  return WithEntriesChanged(RandomRealOrComplex(cases, judge::Joined(batch, {count, size})),
                            [&](auto band, auto row, auto value) -> judge::Number {
                              const std::int64_t column = row + main - band;
                              if (column < 0 || column >= size) return judge::kNan;
                              return band == main ? value + std::copysign(4.0L, value.real())
                                                  : value;
                            });
}

void BandedSolveCases(CaseSet& cases) {
  AddTriangularSystems(cases,
                       [](CaseSet& set, const Shape& batch, std::int64_t size, bool is_lower) {
                         const std::int64_t count = std::clamp<std::int64_t>(size, 1, 3);
                         return RandomBands(set, batch, size, count, is_lower ? 0 : count - 1);
                       });
  cases.Add({RandomBands(cases, {}, 4, 1, 0), Data({4, 2})});
}

void TridiagonalSolveCases(CaseSet& cases) {
  const auto dominant = [&](const Shape& batch, std::int64_t size) {
    return RandomBands(cases, batch, size, 3, 1);
  };
  AddSystems(cases, dominant, {});
  AddSystems(cases, dominant, {{"partial_pivoting", false}});
  const Attrs perturbs{{"perturb_singular", true}};
  // With zeros on the diagonal, rows must be exchanged.
  const Input hollow = WithEntriesChanged(
      RandomRealOrComplex(cases, {3, 6}),
      [](auto band, auto /*row*/, auto value) { return band == 1 ? 0 : value + 3.0L; });
  for (const Attrs& attrs : {Attrs{}, perturbs}) {
    cases.Add({hollow, Data({6, 2})}, attrs);
    cases.Add({dominant({2}, 4), Data({2, 4, 2})}, attrs);
  }
  cases.Add({Constant({3, 2}, 1), Matrix(1, {1, 2})}, perturbs);
  cases.Add({dominant({}, 2), Data({2, 1})},
            {{"perturb_singular", true}, {"partial_pivoting", false}});
  cases.Add({Data({2, 3}), Data({3, 1})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SolveOps() {
  using judge::SolvesSystem;
  const ArgRoles args = Takes(kData, kData).Gives(kData);
  return {
      {"MatrixInverse", Takes(kData).Gives(kData), kFloatOrComplex, ShapeOfSquareMatrices,
       RunMatrixInverse, inputs::MatrixInverseCases,
       SolvesSystem(judge::SquareLeftToLaw, judge::UnpackInverse)},
      {"MatrixSolve", args, kFloatOrComplex, ShapeOfSquareSolve<false>, RunSolve<SolveWhole>,
       inputs::MatrixSolveCases, SolvesSystem(judge::SquareSolution<false>, judge::UnpackWhole)},
      {"MatrixTriangularSolve", args, kFloatOrComplex, ShapeOfSquareSolve<true>,
       RunSolve<SolveTriangular>, inputs::TriangularSolveCases,
       SolvesSystem(judge::SquareSolution<true>, judge::UnpackTriangle)},
      {"BandedTriangularSolve", args, kFloatOrComplex, ShapeOfBandedSolve, RunSolve<SolveBanded>,
       inputs::BandedSolveCases, SolvesSystem(judge::BandedSolution, judge::UnpackBands)},
      {"TridiagonalSolve", args, kFloatOrComplex, ShapeOfTridiagonalSolve,
       RunSolve<SolveTridiagonal>, inputs::TridiagonalSolveCases,
       SolvesSystem(judge::TridiagonalSolution, judge::UnpackTridiagonal,
                    judge::IsTridiagonalSolvable)},
  };
}

}  // namespace opcompat::kernels
