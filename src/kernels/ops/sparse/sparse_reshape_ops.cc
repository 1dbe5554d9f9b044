// Ops that give the entries of one sparse tensor another order or shape, or add to them.

#include "kernels/core/algorithms/fill_empty_rows.h"
#include "kernels/ops/sparse/sparse_tensor.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfSparseReorder(const ShapeContext& context) {
  const Shapes parts = SparseSizesAt(context, 0).AsShapes();
  return {parts[0], parts[1]};
}

Tensors RunSparseReorder(const KernelContext& context) {
  Tensors parts = SparseTensor::Read(context.inputs, 0).InRowMajorOrder().Parts();
  parts.pop_back();
  return parts;
}

Shapes ShapeOfSparseReshape(const ShapeContext& context) {
  const Shape indices = context.WithRank(0, 2);
  MergeSizes(indices[1], context.WithRank(1, 1)[0], "the lengths of an index and of the shape");
  const Int rank = context.WithRank(2, 1)[0];
  return {Shape{indices[0], rank}, Shape{rank}};
}

Tensors RunSparseReshape(const KernelContext& context) {
  const Shape old_shape = IndicesIn(context.inputs[1]);
  const Indices positions = PositionsOfRows(old_shape, context.inputs[0]);
  Shape shape = IndicesIn(context.inputs[2]);
  const auto open = std::ranges::find(shape, -1);
  if (open != shape.end()) *open = 1;
  for (const Int size : shape) AtLeast(size, 0, "each new size but one");
  if (open != shape.end()) {
    const Int others = AtLeast(ProductOf(shape), 1, "the product of the given sizes");
    *open = DivideSize(ProductOf(old_shape), others, "the number of elements");
  }
  MergeSizes(ProductOf(old_shape), ProductOf(shape), "the old and new numbers of elements");
  return {RowsOfPositions(shape, positions), IndexTensor(pb::DT_INT64, {RankOf(shape)}, shape)};
}

Shapes ShapeOfFillEmptyRows(const ShapeContext& context) {
  const SparseSizes sizes = SparseSizesAt(context, 0);
  if (IsKnown(sizes.rank)) AtLeast(sizes.rank, 1, "the rank");
  context.WithRank(3, 0);
  const MaybeShape shape = context.ShapeConstant(2);
  return {Shape{kUnknownSize, sizes.rank}, Shape{kUnknownSize},
          Shape{shape ? shape->front() : kUnknownSize}, Shape{sizes.entries}};
}

Tensors RunFillEmptyRows(const KernelContext& context) {
  const SparseTensor input = SparseTensor::Read(context.inputs, 0);
  const Int rows = input.shape[0], width = ProductOf(Tail(input.shape, 1));
  if (rows > 0) AtLeast(width, 1, "the size of a row");
  std::vector<Indices> entries_by_row(rows);
  for (Int entry = 0; entry < input.values.size(); ++entry)
    entries_by_row[input.positions[entry] / width].push_back(entry);
  Indices positions, sources, destinations(input.positions.size());
  Array<bool> is_empty(rows);
  for (Int row = 0; row < rows; ++row) {
    is_empty[row] = entries_by_row[row].empty();
    if (is_empty[row]) {
      positions.push_back(row * width);
      sources.push_back(kPadding);
    }
    for (const Int entry : entries_by_row[row]) {
      destinations[entry] = std::ssize(positions);
      positions.push_back(input.positions[entry]);
      sources.push_back(entry);
    }
  }
  return {RowsOfPositions(input.shape, positions),
          Take(input.values, sources, {std::ssize(sources)}, &context.inputs[3]),
          Store(is_empty, pb::DT_BOOL, {rows}),
          IndexTensor(pb::DT_INT64, input.values.shape, destinations)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Arrays ReorderedEntries(const Call& call) {
  const SparseArray input = SparseArray::Read(call, 0);
  Arrays parts = SparseArray::Masked(input.Dense(), input.Numbered()).Parts();
  parts.pop_back();
  return parts;
}

// These work on Reals, because a dense shape may be far too large to fill in.
Real DenseSize(const Array& shape) {
  Real size = 1;
  for (const Element& element : shape.elements) size *= element.real();
  return size;
}

// NaN if that row of `indices` is out of range.
Real DenseOffset(const Array& indices, std::int64_t row, const Array& shape) {
  Real offset = 0, stride = 1;
  for (std::int64_t axis = shape.shape[0] - 1; axis >= 0; --axis) {
    const Real index = indices.At({row, axis}).real(), size = shape.elements[axis].real();
    offset += index >= 0 && index < size ? index * stride : kNan;
    stride *= size;
  }
  return offset;
}

Arrays ReshapedEntries(const Call& call) {
  const Array &indices = call[0], &old_shape = call[1];
  Array shape = call[2];
  Require(indices.rank() == 2 && old_shape.shape == Shape{indices.shape[1]} && shape.rank() == 1,
          "the indices do not suit the shapes");
  const Real total = DenseSize(old_shape);
  const auto is_negative = [](const Element& size) { return size.real() < 0; };
  if (std::ranges::any_of(old_shape.elements, is_negative) || total >= 0x1p63L)
    throw UnspecifiedCall("the dense shape is out of range");
  for (std::int64_t row = 0; row < indices.shape[0]; ++row) {
    if (std::isnan(DenseOffset(indices, row, old_shape)))
      throw UnspecifiedCall("an index is out of range");
  }
  Require(std::ranges::count_if(shape.elements, is_negative) <= 1, "only one size may be -1");
  for (Element& size : shape.elements) {
    if (!is_negative(size)) continue;
    Require(size.real() == -1, "a size is negative");
    if (DenseSize(shape) == 0) throw UnspecifiedCall("any size would do");
    size.value = std::floor(total / -DenseSize(shape));
  }
  Require(DenseSize(shape) == total, "the numbers of elements differ");
  return {LeftToLaw(pb::DT_INT64, {indices.shape[0], shape.shape[0]}), shape};
}

// As in a dense Reshape, each entry keeps its place in row-major order.
void RequireSameDenseOffsets(const Call& call, const Arrays& outputs) {
  for (std::int64_t row = 0; row < call[0].shape[0]; ++row) {
    if (DenseOffset(outputs[0], row, outputs[1]) != DenseOffset(call[0], row, call[1]))
      throw LawBroken("entry {} is not where the dense Reshape puts it", row);
  }
}

Arrays WithEmptyRowsFilled(const Call& call) {
  const SparseArray input = SparseArray::Read(call, 0);
  const Element& fill = Scalar(call[3]);
  if (input.shape[0] > 0 && NumElements(input.shape) == 0)
    throw UnspecifiedCall("a row has no room for an entry");
  Array is_empty = Filled(pb::DT_BOOL, {input.shape[0]}, Boolean(true));
  for (const Index& place : input.places) is_empty.elements[place[0]] = Boolean(false);
  Array mask = input.Numbered();
  for (std::int64_t row = 0; row < input.shape[0]; ++row)
    mask.At(Replaced(Index(input.shape.size()), 0, row)).value += is_empty.elements[row].value;
  const SparseArray filled = SparseArray::Masked(input.Dense(fill), mask);
  Arrays parts = filled.Parts();
  return {parts[0], parts[1], is_empty, input.Gathered(filled.Numbered(0))};
}

Arrays FillEmptyRowsGradient(const Call& call) {
  const Array& gradients = call[1];
  Require(call[0].rank() == 1 && gradients.rank() == 1, "the inputs must be vectors");
  // The entries of the input, as a sparse vector over those of the filled tensor.
  Array indices = call[0];
  indices.shape.push_back(1);
  const SparseArray kept =
      SparseArray::Read(indices, call[0], ArrayOfIntegers(pb::DT_INT64, gradients.shape));
  const Array is_kept = kept.Numbered();
  Summation total(gradients.dtype);
  for (std::size_t entry = 0; entry < gradients.elements.size(); ++entry) {
    if (is_kept.elements[entry].real() == 0) total.Add(gradients.elements[entry].value);
  }
  return {kept.Gathered(gradients), {gradients.dtype, {}, {total.Sum()}}};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void SparseReorderCases(CaseSet& cases) {
  for (const SparsePattern& pattern : UsualPatterns(cases))
    cases.Add(pattern.Shuffled(cases).With(Fill::kEdges));
  cases.Add(SparsePattern::Random(cases, {3, 4}).With(Fill::kEdges));
  cases.Add(MismatchedSparseMatrix());
}

void SparseReshapeCases(CaseSet& cases) {
  const auto add = [&](const SparsePattern& pattern, const Shape& shape) {
    cases.Add({pattern.IndexInput(), SizesInput(pattern.shape), SizesInput(shape)});
  };
  const SparsePattern usual = SparsePattern::Random(cases, {3, 2, 4}).Shuffled(cases);
  for (const Shape& shape : std::vector<Shape>{{4, 6}, {-1}, {2, -1, 1, 3}, {3, 2, 4}})
    add(usual, shape);
  add({{3, 2}}, {2, 3});
  add({{0, 2}}, {-1, 5});
  add(SparsePattern::Full({1, 1}), {});
  // Offsets that overflow 32 bits, and that a double cannot hold.
  for (const std::int64_t size : {std::int64_t{1} << 17, std::int64_t{3} << 29}) {
    const SparsePattern huge{{size, size}, {{0, 1}, {size / 2, 3}, {size - 1, size - 1}}};
    add(huge, {-1});
    add(huge, {size / 4, -1, 8});
  }
  for (const Shape& shape : std::vector<Shape>{{5, 5}, {-1, 5}, {-1, -1}}) add(usual, shape);
}

void FillEmptyRowsCases(CaseSet& cases) {
  const Input fill = Data({}, Fill::kPositive);
  const auto add = [&](const SparsePattern& pattern) {
    cases.Add(pattern.With(Fill::kEdges, {fill}));
  };
  add({{6, 4}, {{1, 1}, {1, 3}, {3, 0}, {4, 2}}});
  // The rows are out of order, but not the entries of a row.
  add({{5, 4}, {{3, 1}, {0, 0}, {3, 2}, {1, 3}}});
  add(SparsePattern::Random(cases, {kShort, 2}));
  add(SparsePattern::Random(cases, {9, 1, 2}));
  add(SparsePattern::Full({2, 3}));
  add({{3, 2}});
  add({{0, 2}});
  cases.Add(SparsePattern::Full({2, 3}).With(Fill::kOrdinary, {Data({2})}));
  cases.Add(MismatchedSparseMatrix({fill}));
}

void FillEmptyRowsGradientCases(CaseSet& cases) {
  cases.Add({Vector({4, 1, 2}), Data({7})});
  cases.Add({Vector({1, 0, 2}), Data({3}, Fill::kEdges)});
  cases.Add({Vector({0, 3}), Data({4}, Fill::kEdges)});
  cases.Add({Vector({}), Data({kShort})});
  cases.Add({Vector({}), Data({0})});
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Vector({0}), Constant({count + 1}, term)}};
  });
  cases.Add({Vector({0}), Data({2, 2})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SparseReshapeOps() {
  return {
      {"SparseReorder", Takes(kIndices, kData, kIndices).Gives(kIndices, kData), kAnyValue,
       ShapeOfSparseReorder, RunSparseReorder, inputs::SparseReorderCases,
       ByLaw(judge::ReorderedEntries)},
      {"SparseReshape", Takes(kIndices, kIndices, kIndices).Gives(kIndices, kIndices), kIndex,
       ShapeOfSparseReshape, RunSparseReshape, inputs::SparseReshapeCases,
       ByLaw(judge::ReshapedEntries, judge::RequireSameDenseOffsets)},
      {"SparseFillEmptyRows",
       Takes(kIndices, kData, kIndices, kData).Gives(kIndices, kData, kBoolean, kIndices),
       kAnyValue, ShapeOfFillEmptyRows, RunFillEmptyRows, inputs::FillEmptyRowsCases,
       ByLaw(judge::WithEmptyRowsFilled)},
      {"SparseFillEmptyRowsGrad", Takes(kIndices, kData).Gives(kData, kData), kArithmetic,
       ShapeOfFillEmptyRowsGradient, RunFillEmptyRowsGradient, inputs::FillEmptyRowsGradientCases,
       Judged(judge::FillEmptyRowsGradient)},
  };
}

}  // namespace opcompat::kernels
