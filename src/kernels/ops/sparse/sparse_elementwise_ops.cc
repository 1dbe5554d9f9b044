// Elementwise arithmetic of a sparse tensor with another, or with a dense one.

#include <set>

#include "kernels/core/algorithms/rows.h"
#include "kernels/op_table.h"
#include "kernels/ops/sparse/sparse_tensor.h"

namespace opcompat::kernels {
namespace {

// Runs the kernel of a dense elementwise op on two vectors of values.
Tensor CombineValues(std::string_view op, const OpNode& node, const Tensor& x, const Tensor& y) {
  const Tensors inputs{x, y};
  return GetOp(op).run({node, inputs, {x.shape}, {x.dtype}})[0];
}

Shapes ShapeOfSparseWithDense(const ShapeContext& context) {
  return {Shape{SparseSizesAt(context, 0).entries}};
}

Tensors CombineWithDense(std::string_view op, const KernelContext& context) {
  const SparseTensor sparse = SparseTensor::Read(context.inputs, 0);
  const Tensor& dense = context.inputs[3];
  MergeShapes(BroadcastShapes(sparse.shape, dense.shape), sparse.shape,
              "the broadcast shape and that of the sparse input");
  const Shape aligned = Chain(Shape(RankOf(sparse.shape) - dense.rank(), 1), dense.shape);
  Indices offsets = sparse.positions;
  for (Int& offset : offsets) {
    Indices index = IndexAtPosition(sparse.shape, offset);
    std::ranges::transform(index, aligned, index.begin(), std::modulus());
    offset = PositionIn(aligned, index);
  }
  return {CombineValues(op, context.node, sparse.values, Take(dense, offsets, context.shape()))};
}

Shapes ShapeOfSparsePlusDense(const ShapeContext& context) {
  SparseSizesAt(context, 0);
  return {MergeShapes(context.ShapeConstant(2), context.shape(3), "the shapes of the operands")};
}

Tensors RunSparsePlusDense(const KernelContext& context) {
  const SparseTensor sparse = SparseTensor::Read(context.inputs, 0);
  return {AddToRows(context.inputs[3], sparse.values, sparse.positions, 1)};
}

// Also for SparseAdd, which has a threshold as a further input and the shape as a further output.
Shapes ShapeOfSparseUnion(const ShapeContext& context) {
  const Int rank = MergeSizes(SparseSizesAt(context, 0).rank, SparseSizesAt(context, 3).rank,
                              "the ranks of the operands");
  if (context.input_count() > 6) context.WithRank(6, 0);
  Shapes shapes = SparseSizes{.rank = rank}.AsShapes();
  shapes.resize(context.node().op->output_arg_size());
  return shapes;
}

// Has an entry wherever either operand has one.
SparseTensor CombineSparse(std::string_view op, const OpNode& node, const SparseTensor& a,
                           const SparseTensor& b) {
  MergeShapes(a.shape, b.shape, "the shapes of the operands");
  std::set<Int> merged(a.positions.begin(), a.positions.end());
  merged.insert(b.positions.begin(), b.positions.end());
  const Indices positions(merged.begin(), merged.end());
  return {positions,
          CombineValues(op, node, ValuesAtPositions(a.positions, a.values, positions),
                        ValuesAtPositions(b.positions, b.values, positions)),
          a.shape};
}

Tensors SparseExtreme(std::string_view op, const KernelContext& context) {
  Tensors parts = CombineSparse(op, context.node, SparseTensor::Read(context.inputs, 0),
                                SparseTensor::Read(context.inputs, 3))
                      .Parts();
  parts.pop_back();
  return parts;
}

Tensors RunSparseAdd(const KernelContext& context) {
  const SparseTensor a = SparseTensor::Read(context.inputs, 0);
  const SparseTensor b = SparseTensor::Read(context.inputs, 3);
  const SparseTensor sum = CombineSparse("AddV2", context.node, a, b);
  const Array<WideComplex> values = Load<WideComplex>(sum.values);
  const Wide threshold = Load<Wide>(context.inputs[6])[0];
  Indices kept;
  for (Int entry = 0; entry < values.size(); ++entry) {
    const bool is_in_both = std::ranges::binary_search(a.positions, sum.positions[entry]) &&
                            std::ranges::binary_search(b.positions, sum.positions[entry]);
    if (!(is_in_both && std::abs(values[entry]) < threshold)) kept.push_back(entry);
  }
  return sum.Entries(kept).Parts();
}

Shapes ShapeOfSparseAddGradient(const ShapeContext& context) {
  const Shape a = context.WithRank(1, 2), b = context.WithRank(2, 2), sum = context.WithRank(3, 2);
  MergeSizes(sum[0], context.WithRank(0, 1)[0], "the numbers of indices and of gradients");
  MergeSizes(MergeSizes(a[1], b[1], "the ranks of the operands"), sum[1], "the ranks");
  return {Head(a, 1), Head(b, 1)};
}

Tensors RunSparseAddGradient(const KernelContext& context) {
  const Tensor &a = context.inputs[1], &b = context.inputs[2], &sum = context.inputs[3];
  const Shape shape = ShapeAroundRows({&a, &b, &sum});
  const Indices positions = PositionsOfRows(shape, sum);
  return {ValuesAtPositions(positions, context.inputs[0], PositionsOfRows(shape, a)),
          ValuesAtPositions(positions, context.inputs[0], PositionsOfRows(shape, b))};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Definition AtSparsePlaces(std::string_view op) {
  return Single([=](const Call& call) {
    const SparseArray sparse = SparseArray::Read(call, 0);
    Require(BroadcastShape(sparse.shape, call[3].shape) == sparse.shape,
            "only the dense operand may be broadcast");
    return sparse.Gathered(ResultOf(op, {}, {sparse.Dense(), call[3]})[0]);
  });
}

Array SparsePlusDense(const Call& call) {
  const SparseArray sparse = SparseArray::Read(call, 0);
  Require(sparse.shape == call[3].shape, "the shapes differ");
  return ResultOf("AddV2", {}, {sparse.Dense(), call[3]})[0];
}

// The dense op's result, and how many of the two operands have an entry at each place.
std::pair<Array, Array> DenseResultOfPair(std::string_view op, const Call& call) {
  const SparseArray a = SparseArray::ReadOrdered(call, 0), b = SparseArray::ReadOrdered(call, 3);
  Require(a.shape == b.shape, "the shapes differ");
  Array counts = Filled(pb::DT_INT64, a.shape, {});
  for (const SparseArray* operand : {&a, &b}) {
    for (const Index& place : operand->places) counts.At(place).value += 1;
  }
  return {ResultOf(op, {}, {a.Dense(), b.Dense()})[0], counts};
}

Definition AtPlacesOfEither(std::string_view op) {
  return [=](const Call& call) {
    const auto [result, counts] = DenseResultOfPair(op, call);
    Arrays parts = SparseArray::Masked(result, counts).Parts();
    parts.pop_back();
    return parts;
  };
}

Arrays ThresholdedSum(const Call& call) {
  const Real threshold = Scalar(call[6]).real();
  auto [sums, counts] = DenseResultOfPair("AddV2", call);
  const FloatFormat* format = FloatFormatOf(sums.dtype);
  for (std::size_t offset = 0; offset < sums.elements.size(); ++offset) {
    const Element& sum = sums.elements[offset];
    Number& count = counts.elements[offset].value;
    if (count.real() == 0) continue;
    if (!sum.IsSpecified() && (format == nullptr || threshold > 0))
      throw UnspecifiedCall("a sum may be on either side of the threshold");
    if (!(Magnitude(sum.value) < threshold)) continue;
    // The docs do not say whether the entry of only one operand counts as a sum.
    if (count.real() == 1) throw UnspecifiedCall("a lone entry is below the threshold");
    count = 0;
  }
  return SparseArray::Masked(sums, counts).Parts();
}

// Each entry of an operand gets the dense gradient, which is zero where the sum was dropped.
Arrays ThresholdedSumGradient(const Call& call) {
  const Array shape = ArrayOfIntegers(pb::DT_INT64, EnclosingShape({&call[1], &call[2], &call[3]}));
  const Array dense = SparseArray::Read(call[3], call[0], shape).Dense();
  for (const int input : {1, 2, 3}) {
    if (!std::ranges::is_sorted(PlacesIn(call[input])))
      throw UnspecifiedCall("the indices are out of order");
  }
  const auto gradient_of = [&](const Array& indices) {
    const Array zeros = Filled(dense.dtype, {indices.shape[0]}, {});
    return SparseArray::Read(indices, zeros, shape).Gathered(dense);
  };
  return {gradient_of(call[1]), gradient_of(call[2])};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// A kernel may refuse a whole call for one divisor that is, or is flushed to, zero. The lowest
// integer divided by -1 may trap.
Input SafeDivisors(CaseSet& cases, const Shape& shape, Fill fill) {
  Tensor divisors = RandomTensor(cases.node().Type("T"), shape, fill, cases.random());
  const judge::FloatFormat* format = judge::FloatFormatOf(divisors.dtype);
  for (std::int64_t offset = 0; offset < divisors.size(); ++offset) {
    const judge::Real size = judge::Magnitude(judge::Load(divisors, offset));
    if (size < (format != nullptr ? format->min_normal() : 2)) judge::Store(divisors, offset, 1);
  }
  return {shape, divisors};
}

void AddExtremeValues(CaseSet& cases, bool divides) {
  const Shape shape{2, kShort};
  for (const Fill fill : {Fill::kEdges, Fill::kWide}) {
    const Input dense = divides ? SafeDivisors(cases, shape, fill) : Data(shape, fill);
    cases.Add(SparsePattern::Random(cases, shape).With(fill, {dense}));
  }
}

Recipe SparseWithDenseCases(bool divides) {
  return [=](CaseSet& cases) {
    for (const SparsePattern& pattern : UsualPatterns(cases)) {
      const Input dense = Data(pattern.shape, divides ? Fill::kPositive : Fill::kOrdinary);
      cases.Add(pattern.Shuffled(cases).With(Fill::kOrdinary, {dense}));
    }
    const SparsePattern cube = SparsePattern::Random(cases, {3, 2, 4});
    for (const Shape& shape : std::vector<Shape>{{4}, {3, 1, 4}, {2, 1}, {1}, {3}, {2, 3, 2, 4}})
      cases.Add(cube.With(Fill::kOrdinary, {Data(shape, Fill::kPositive)}));
    cases.Add(SparsePattern::Full({2, 1}).With(Fill::kOrdinary, {Data({2, 3}, Fill::kPositive)}));
    AddExtremeValues(cases, divides);
    cases.Add(MismatchedSparseMatrix({Data({2, 3}, Fill::kPositive)}));
    // A zero matters only where there is an entry. There, integers cannot be divided by it.
    for (const std::int64_t place : {0, 1})
      cases.Add(SparsePattern{{2}, {{place}}}.With(Fill::kPositive, {Vector({2, 0})}));
  };
}

void SparsePlusDenseCases(CaseSet& cases) {
  for (const SparsePattern& pattern : UsualPatterns(cases))
    cases.Add(pattern.Shuffled(cases).With(Fill::kOrdinary, {Data(pattern.shape)}));
  AddExtremeValues(cases, false);
  cases.Add(SparsePattern::Full({2, 3}).With(Fill::kOrdinary, {Data({3, 2})}));
  cases.Add(MismatchedSparseMatrix({Data({2, 3})}));
}

// `more` follows the two sparse operands.
void AddSparsePairs(CaseSet& cases, const std::vector<Shape>& shapes, Fill fill,
                    const std::vector<Input>& more) {
  for (const Shape& shape : shapes) {
    const std::vector<Input> second = SparsePattern::Random(cases, shape).With(fill, more);
    cases.Add(SparsePattern::Random(cases, shape).With(fill, second));
  }
}

void AddUsualSparsePairs(CaseSet& cases, const std::vector<Input>& more) {
  AddSparsePairs(cases, {{3, 4}, {2, 2, 3}}, Fill::kOrdinary, more);
  const SparsePattern none{{2, 3}}, full = SparsePattern::Full({2, 3});
  cases.Add(full.With(Fill::kEdges, none.With(Fill::kOrdinary, more)));
  cases.Add(none.With(Fill::kOrdinary, none.With(Fill::kOrdinary, more)));
  cases.Add(full.With(Fill::kOrdinary, SparsePattern::Full({3, 2}).With(Fill::kOrdinary, more)));
  cases.Add(MismatchedSparseMatrix(full.With(Fill::kOrdinary, more)));
}

void SparseExtremeCases(CaseSet& cases) {
  AddUsualSparsePairs(cases, {});
  for (const Fill fill : {Fill::kEdges, Fill::kWide})
    AddSparsePairs(cases, {{2, kShort}}, fill, {});
}

void SparseAddCases(CaseSet& cases) {
  AddUsualSparsePairs(cases, {Scalar(0)});
  const auto add = [&](const std::vector<judge::Number>& a, const std::vector<judge::Number>& b,
                       judge::Real threshold) {
    const SparsePattern full = SparsePattern::Full({std::ssize(a)});
    cases.Add(full.With(VectorOf(a), full.With(VectorOf(b), {Scalar(threshold)})));
  };
  // Sums below, at and above the threshold. A real dtype drops the imaginary parts.
  add({0, 1, 1, 2}, {0, 0, 1, 1}, 2);
  add({3, 3, -3, -3, {1, 3}, {1, 1}}, {-3, -1, 2, 0, {-1, 0}, 0}, 2);
  // A threshold of 0 keeps every sum.
  const std::vector<judge::Number> edges = EdgeValues(cases.node().Type("T"));
  add(edges, std::vector<judge::Number>(edges.size(), 0), 0);
}

void SparseAddGradientCases(CaseSet& cases) {
  for (const SparsePattern& a : UsualPatterns(cases)) {
    const SparsePattern b = SparsePattern::Random(cases, a.shape);
    for (const bool drops_shared_places : {false, true}) {
      SparsePattern sum{a.shape};
      for (const judge::Index& place : SparsePattern::Full(a.shape).places) {
        const auto count =
            std::ranges::count(a.places, place) + std::ranges::count(b.places, place);
        if (count == 1 || (count == 2 && !drops_shared_places)) sum.places.push_back(place);
      }
      cases.Add(
          {Data({sum.size()}, Fill::kWide), a.IndexInput(), b.IndexInput(), sum.IndexInput()});
    }
  }
  const Input indices = SparsePattern::Full({2, 2}).IndexInput();
  cases.Add({Data({3}), indices, indices, indices});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SparseElementwiseOps() {
  const ArgRoles with_dense = Takes(kIndices, kData, kIndices, kData).Gives(kData);
  const ArgRoles pair =
      Takes(kIndices, kData, kIndices, kIndices, kData, kIndices).Gives(kIndices, kData);
  return {
      {"SparseDenseCwiseAdd", with_dense, kArithmetic, ShapeOfSparseWithDense,
       [](const KernelContext& context) { return CombineWithDense("AddV2", context); },
       inputs::SparseWithDenseCases(false), ByLaw(judge::AtSparsePlaces("AddV2"))},
      {"SparseDenseCwiseMul", with_dense, kArithmetic, ShapeOfSparseWithDense,
       [](const KernelContext& context) { return CombineWithDense("Mul", context); },
       inputs::SparseWithDenseCases(false), ByLaw(judge::AtSparsePlaces("Mul"))},
      {"SparseDenseCwiseDiv", with_dense, kArithmetic, ShapeOfSparseWithDense,
       [](const KernelContext& context) { return CombineWithDense("Div", context); },
       inputs::SparseWithDenseCases(true), ByLaw(judge::AtSparsePlaces("Div"))},
      {"SparseTensorDenseAdd", with_dense, kArithmetic, ShapeOfSparsePlusDense, RunSparsePlusDense,
       inputs::SparsePlusDenseCases, ByLaw(judge::SparsePlusDense)},
      {"SparseSparseMaximum", pair, kRealArithmetic, ShapeOfSparseUnion,
       [](const KernelContext& context) { return SparseExtreme("Maximum", context); },
       inputs::SparseExtremeCases, ByLaw(judge::AtPlacesOfEither("Maximum"))},
      {"SparseSparseMinimum", pair, kRealArithmetic, ShapeOfSparseUnion,
       [](const KernelContext& context) { return SparseExtreme("Minimum", context); },
       inputs::SparseExtremeCases, ByLaw(judge::AtPlacesOfEither("Minimum"))},
      {"SparseAdd",
       Takes(kIndices, kData, kIndices, kIndices, kData, kIndices, kOwnDtype)
           .Gives(kIndices, kData, kIndices),
       kArithmetic, ShapeOfSparseUnion, RunSparseAdd, inputs::SparseAddCases,
       ByLaw(judge::ThresholdedSum)},
      {"SparseAddGrad", Takes(kData, kIndices, kIndices, kIndices).Gives(kData, kData), kAnyNumber,
       ShapeOfSparseAddGradient, RunSparseAddGradient, inputs::SparseAddGradientCases,
       ByLaw(judge::ThresholdedSumGradient)},
  };
}

}  // namespace opcompat::kernels
