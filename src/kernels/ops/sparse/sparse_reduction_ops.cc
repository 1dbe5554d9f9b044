// Ops that combine the entries of a sparse tensor along its axes.

#include "kernels/core/algorithms/rows.h"
#include "kernels/core/algorithms/softmax.h"
#include "kernels/inputs/logits.h"
#include "kernels/judge/softmax.h"
#include "kernels/ops/sparse/sparse_tensor.h"

namespace opcompat::kernels {
namespace {

// With a size of 1 for each reduced axis, or else without those axes.
Shape SparseReducedShape(Shape shape, const Indices& axes, bool keeps_dims) {
  const std::vector<bool> is_reduced = MarkAxes(axes, RankOf(shape));
  for (int axis = RankOf(shape) - 1; axis >= 0; --axis) {
    if (!is_reduced[axis]) continue;
    shape[axis] = 1;
    if (!keeps_dims) shape = WithoutAxis(shape, axis);
  }
  return shape;
}

Shapes ShapeOfSparseReduction(const ShapeContext& context) {
  SparseSizesAt(context, 0);
  context.WithRankAtMost(3, 1);
  const MaybeShape shape = context.ShapeConstant(2);
  const std::optional<Indices> axes = context.Constant(3);
  MaybeShape reduced;
  if (shape && axes) reduced = SparseReducedShape(*shape, *axes, context.node().Bool("keep_dims"));
  if (context.node().op->output_arg_size() == 1) return {reduced};
  return SparseSizes{.rank = reduced ? RankOf(*reduced) : kUnknownSize}.AsShapes();
}

// Gives a dense or a sparse result, as the op's outputs say.
Tensors ReduceEntries(const KernelContext& context, Tensor (*reduce_rows)(const Tensor&)) {
  SparseTensor terms = SparseTensor::Read(context.inputs, 0);
  const Indices axes = IndicesIn(context.inputs[3]);
  const Shape kept = SparseReducedShape(terms.shape, axes, true);
  for (Int& position : terms.positions) {
    Indices index = IndexAtPosition(terms.shape, position);
    for (std::size_t axis = 0; axis < index.size(); ++axis) index[axis] %= kept[axis];
    position = PositionIn(kept, index);
  }
  terms = terms.InRowMajorOrder();
  const Indices boundaries = RunBoundaries(terms.positions);
  const Int count = std::ssize(boundaries) - 1;
  SparseTensor result{Permuted(terms.positions, Head(boundaries, count)),
                      Tensor::Zeros(terms.values.dtype, {0}),
                      SparseReducedShape(terms.shape, axes, context.node.Bool("keep_dims"))};
  Tensors groups(count);
  std::vector<const Tensor*> parts{&result.values};
  for (Int group = 0; group < count; ++group) {
    const Int length = boundaries[group + 1] - boundaries[group];
    groups[group] =
        reduce_rows(Take(terms.values, Sequence(length, boundaries[group]), {1, length}));
    parts.push_back(&groups[group]);
  }
  result.values = EndToEnd(parts);
  if (context.output_dtypes.size() > 1) return result.Parts();
  const Indices everywhere = Sequence(NumElements(result.shape));
  return {Reshaped(ValuesAtPositions(result.positions, result.values, everywhere), result.shape)};
}

Tensors RunSparseSum(const KernelContext& context) { return ReduceEntries(context, RowSums); }

Tensors RunSparseMax(const KernelContext& context) { return ReduceEntries(context, RowMaxima); }

Shapes ShapeOfSparseSoftmax(const ShapeContext& context) {
  const SparseSizes sizes = SparseSizesAt(context, 0);
  if (IsKnown(sizes.rank)) AtLeast(sizes.rank, 2, "the rank");
  return {Shape{sizes.entries}};
}

Tensors RunSparseSoftmax(const KernelContext& context) {
  const SparseTensor logits = SparseTensor::Read(context.inputs, 0);
  Indices rows = logits.positions;
  for (Int& row : rows) row /= logits.shape.back();
  const Indices boundaries = RunBoundaries(rows);
  Array<Wide> values = Load<Wide>(logits.values);
  for (std::size_t run = 0; run + 1 < boundaries.size(); ++run) {
    auto row = values.segment(boundaries[run], boundaries[run + 1] - boundaries[run]);
    row = LogSoftmaxOf(row).exp();
  }
  return {Store(values, context.dtype(), context.shape())};
}

Shapes ShapeOfSparseProduct(const ShapeContext& context) {
  MergeSizes(SparseSizesAt(context, 0).rank, 2, "the ranks of the sparse input and of a matrix");
  Shape a = context.ShapeConstant(2).value_or(Shape(2, kUnknownSize)), b = context.WithRank(3, 2);
  if (context.node().Bool("adjoint_a")) std::swap(a[0], a[1]);
  if (context.node().Bool("adjoint_b")) std::swap(b[0], b[1]);
  MergeSizes(a[1], b[0], "the inner sizes");
  return {Shape{a[0], b[1]}};
}

// Each entry adds a multiple of a row of the dense matrix to a row of the product.
Tensors RunSparseProduct(const KernelContext& context) {
  const SparseTensor a = SparseTensor::Read(context.inputs, 0);
  const bool flips_a = context.node.Bool("adjoint_a"), flips_b = context.node.Bool("adjoint_b");
  const Tensor b = flips_b ? Transposed(context.inputs[3], {1, 0}) : context.inputs[3];
  const Int width = b.shape[1];
  return {Dispatch(SumTypes{}, b.dtype, [&]<typename T>(T) {
    const Array<T> factors = Load<T>(a.values);
    Array<T> rows = Load<T>(b);
    if (flips_b) rows = rows.conjugate();
    Array<T> product = Array<T>::Zero(NumElements(context.shape()));
    for (Int entry = 0; width > 0 && entry < factors.size(); ++entry) {
      Int to = a.positions[entry] / a.shape[1], from = a.positions[entry] % a.shape[1];
      if (flips_a) std::swap(to, from);
      const T factor = flips_a ? Eigen::numext::conj(factors[entry]) : factors[entry];
      product.segment(to * width, width) += factor * rows.segment(from * width, width);
    }
    return Store(product, b.dtype, context.shape());
  })};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// A value that does not change the dense op's result.
Element NeutralElementOf(std::string_view op, pb::DataType dtype) {
  if (op == "Sum") return {};
  return {FloatFormatOf(dtype) != nullptr ? -kInfinity : IntegerRangeOf(dtype).lowest};
}

// Only the stored entries take part. Where there are none, a sparse result has no entry and a dense
// one has 0.
Definition DenselyReduced(std::string_view op, bool gives_sparse) {
  return [=](const Call& call) -> Arrays {
    const SparseArray input = SparseArray::Read(call, 0);
    const AttrMap attrs{{"keep_dims", BoolAttr(call.node.Bool("keep_dims"))}};
    const Element neutral = NeutralElementOf(op, input.values.dtype);
    const Array reduced = ResultOf(op, attrs, {input.Dense(neutral), call[3]})[0];
    if (op == "Sum" && !gives_sparse) return {reduced};
    const SparseArray result =
        SparseArray::Masked(reduced, ResultOf("Sum", attrs, {input.Numbered(), call[3]})[0]);
    return gives_sparse ? result.Parts() : Arrays{result.Dense()};
  };
}

Array SoftmaxOfEntries(const Call& call) {
  const SparseArray logits = SparseArray::ReadOrdered(call, 0);
  Require(logits.shape.size() >= 2, "the rank must be 2 or more");
  return logits.Gathered(ResultOf("Softmax", {}, {logits.Dense({-kInfinity})})[0]);
}

void RequireSparseUnitSums(const Call& call, const Arrays& outputs) {
  SparseArray sparse = SparseArray::Read(call, 0);
  const Array logits = sparse.Dense({-kInfinity});
  sparse.values = outputs[0];
  RequireUnitSums(logits, sparse.Dense());
}

Array SparseProduct(const Call& call) {
  const SparseArray a = SparseArray::Read(call, 0);
  const Array& b = call[3];
  Require(a.shape.size() == 2 && b.rank() == 2, "an input is not a matrix");
  const auto is_finite = [](const Element& element) { return IsFinite(element.value); };
  if (std::ssize(a.places) < NumElements(a.shape) && !std::ranges::all_of(b.elements, is_finite))
    throw UnspecifiedCall("the dense product would multiply a missing entry by an infinity");
  const AttrMap attrs{{"adj_x", BoolAttr(call.node.Bool("adjoint_a"))},
                      {"adj_y", BoolAttr(call.node.Bool("adjoint_b"))}};
  return ResultOf("BatchMatMulV2", attrs, {a.Dense(), b})[0];
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void SparseReductionCases(CaseSet& cases) {
  const SparsePattern cube = SparsePattern::Random(cases, {3, 2, 4}).Shuffled(cases);
  for (const Shape& axes : std::vector<Shape>{{1}, {0, -1}, {0, 1, 2}, {}, {3}})
    cases.Add(cube.With(Fill::kOrdinary, {SizesInput(axes)}));
  cases.RepeatWithEachFlagFlipped({"keep_dims"});
  for (const SparsePattern& pattern : UsualPatterns(cases))
    cases.Add(pattern.With(Fill::kOrdinary, {Vector({0})}));
  for (const Fill fill : {Fill::kEdges, Fill::kWide})
    cases.Add(SparsePattern::Random(cases, {kShort, 3}).With(fill, {Scalar(1)}));
  cases.Add(MismatchedSparseMatrix({Vector({0})}));
}

void SparseSumCases(CaseSet& cases) {
  SparseReductionCases(cases);
  cases.AddLongSums([](auto count, auto term) {
    return Sample{SparsePattern::Full({count}).With(Constant({count}, term), {Vector({0})})};
  });
}

Sample SparseRowOfLogits(const Logits& logits) {
  return {SparsePattern::Full({1, std::ssize(logits)}).With(VectorOf(logits))};
}

void SparseSoftmaxCases(CaseSet& cases) {
  for (const SparsePattern& pattern : UsualPatterns(cases, 2))
    cases.Add(pattern.With(Fill::kOrdinary));
  cases.Add(SparsePattern::Random(cases, {3, kShort}).With(Fill::kOrdinary));
  cases.Add(SparsePattern::Random(cases, {19, 3}).With(Fill::kWide));
  for (const Logits& row : HardLogits(cases.node().Type("T")))
    cases.Add(SparseRowOfLogits(row).inputs);
  AddLongLogits(cases, SparseRowOfLogits);
  cases.Add(SparsePattern::Full({3}).With(Fill::kOrdinary));
  cases.Add(MismatchedSparseMatrix());
}

void SparseProductCases(CaseSet& cases) {
  for (const bool flips_a : {false, true}) {
    for (const bool flips_b : {false, true}) {
      for (const std::int64_t width : {std::int64_t{2}, kShort}) {
        const SparsePattern a = SparsePattern::Random(cases, flips_a ? Shape{4, 3} : Shape{3, 4});
        const Input b = Data(flips_b ? Shape{width, 4} : Shape{4, width});
        cases.Add(a.Shuffled(cases).With(Fill::kOrdinary, {b}),
                  {{"adjoint_a", flips_a}, {"adjoint_b", flips_b}});
      }
    }
  }
  cases.Add(SparsePattern{{2, 3}}.With(Fill::kOrdinary, {Data({3, 2})}));
  cases.Add(SparsePattern::Full({2, 3}).With(Fill::kOrdinary, {Data({3, 0})}));
  cases.Add(SparsePattern::Full({3, 2}).With(Fill::kPositive, {Data({2, 19}, Fill::kEdges)}));
  cases.AddLongSums([](auto count, auto term) {
    return Sample{
        SparsePattern::Full({1, count}).With(Constant({count}, term), {Constant({count, 1}, 1)})};
  });
  cases.Add(SparsePattern::Full({2, 3}).With(Fill::kOrdinary, {Data({2, 2})}));
  cases.Add(MismatchedSparseMatrix({Data({3, 2})}));
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SparseReductionOps() {
  const ArgRoles reduction = Takes(kIndices, kData, kIndices, kIndices);
  const ArgRoles to_dense = reduction.Gives(kData);
  const ArgRoles to_sparse = reduction.Gives(kIndices, kData, kIndices);
  return {
      {"SparseReduceSum", to_dense, kArithmetic, ShapeOfSparseReduction, RunSparseSum,
       inputs::SparseSumCases, ByLaw(judge::DenselyReduced("Sum", false))},
      {"SparseReduceSumSparse", to_sparse, kArithmetic, ShapeOfSparseReduction, RunSparseSum,
       inputs::SparseSumCases, ByLaw(judge::DenselyReduced("Sum", true))},
      {"SparseReduceMax", to_dense, kRealArithmetic, ShapeOfSparseReduction, RunSparseMax,
       inputs::SparseReductionCases, ByLaw(judge::DenselyReduced("Max", false))},
      {"SparseReduceMaxSparse", to_sparse, kRealArithmetic, ShapeOfSparseReduction, RunSparseMax,
       inputs::SparseReductionCases, ByLaw(judge::DenselyReduced("Max", true))},
      {"SparseSoftmax", Takes(kIndices, kData, kIndices).Gives(kData), kRealFloat,
       ShapeOfSparseSoftmax, RunSparseSoftmax, inputs::SparseSoftmaxCases,
       ByLaw(judge::SoftmaxOfEntries, judge::RequireSparseUnitSums)},
      {"SparseTensorDenseMatMul", Takes(kIndices, kData, kIndices, kData).Gives(kData), kArithmetic,
       ShapeOfSparseProduct, RunSparseProduct, inputs::SparseProductCases,
       ByLaw(judge::SparseProduct)},
  };
}

}  // namespace opcompat::kernels
