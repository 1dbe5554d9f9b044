#include "kernels/ops/sparse/sparse_tensor.h"

#include <map>

namespace opcompat::kernels {

SparseSizes SparseSizesAt(const ShapeContext& context, int first, int step) {
  const Shape indices = context.WithRank(first, 2);
  return {MergeSizes(indices[0], context.WithRank(first + step, 1)[0],
                     "the numbers of indices and of values"),
          MergeSizes(indices[1], context.WithRank(first + 2 * step, 1)[0],
                     "the lengths of an index and of the dense shape")};
}

Int PositionIn(const Shape& shape, const Indices& index) {
  Int position = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    position = position * shape[axis] + CheckIndex(index[axis], shape[axis]);
  return position;
}

Indices IndexAtPosition(const Shape& shape, Int position) {
  Indices index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    index[axis] = position % shape[axis];
  return index;
}

Indices PositionsOfRows(const Shape& shape, const Tensor& indices) {
  for (const Int size : shape) AtLeast(size, 0, "each size of a dense shape");
  // This throws if positions would overflow.
  ProductOf(shape);
  const Indices flat = IndicesIn(indices);
  Indices positions(indices.shape[0]);
  auto row = flat.begin();
  for (Int& position : positions) {
    position = PositionIn(shape, {row, row + RankOf(shape)});
    row += RankOf(shape);
  }
  return positions;
}

Tensor RowsOfPositions(const Shape& shape, const Indices& positions) {
  Indices flat;
  for (const Int position : positions)
    flat = Chain(std::move(flat), IndexAtPosition(shape, position));
  return IndexTensor(pb::DT_INT64, {std::ssize(positions), RankOf(shape)}, flat);
}

SparseTensor SparseTensor::Read(const Tensors& inputs, int first, int step) {
  const Shape shape = IndicesIn(inputs[first + 2 * step]);
  return {PositionsOfRows(shape, inputs[first]), inputs[first + step], shape};
}

SparseTensor SparseTensor::Entries(const Indices& numbers) const {
  return {Permuted(positions, numbers), Take(values, numbers, {std::ssize(numbers)}), shape};
}

SparseTensor SparseTensor::InRowMajorOrder() const {
  if (std::ranges::is_sorted(positions)) return *this;
  Indices order = Sequence(std::ssize(positions));
  std::stable_sort(order.begin(), order.end(),
                   [&](Int a, Int b) { return positions[a] < positions[b]; });
  return Entries(order);
}

Tensors SparseTensor::Parts() const {
  return {RowsOfPositions(shape, positions), values,
          IndexTensor(pb::DT_INT64, {RankOf(shape)}, shape)};
}

Tensor ValuesAtPositions(const Indices& positions, const Tensor& values, const Indices& wanted) {
  std::map<Int, Int> entry_at;
  for (Int entry = 0; entry < std::ssize(positions); ++entry) entry_at[positions[entry]] = entry;
  Indices entries = wanted;
  for (Int& entry : entries) entry = entry_at.try_emplace(entry, kPadding).first->second;
  return Take(values, entries, {std::ssize(wanted)});
}

Shape ShapeAroundRows(std::initializer_list<const Tensor*> indices) {
  Shape shape((*indices.begin())->shape[1]);
  for (const Tensor* matrix : indices) {
    const Indices flat = IndicesIn(*matrix);
    for (std::size_t i = 0; i < flat.size(); ++i) {
      Int& size = shape[i % shape.size()];
      size = std::max(size, AddSizes(AtLeast(flat[i], 0, "an index"), 1));
    }
  }
  return shape;
}

Indices RunBoundaries(const Indices& keys) {
  Indices boundaries;
  for (Int i = 0; i < std::ssize(keys); ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) boundaries.push_back(i);
  }
  boundaries.push_back(std::ssize(keys));
  return boundaries;
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

std::vector<Index> PlacesIn(const Array& indices) {
  Require(indices.rank() == 2, "the indices must be a matrix");
  const Index flat = Integers(indices);
  const std::int64_t rank = indices.shape[1];
  std::vector<Index> places(indices.shape[0]);
  for (std::int64_t row = 0; row < indices.shape[0]; ++row)
    places[row] = Part(flat, row * rank, (row + 1) * rank);
  return places;
}

Shape EnclosingShape(std::initializer_list<const Array*> indices) {
  std::optional<Shape> shape;
  for (const Array* matrix : indices) {
    const std::vector<Index> places = PlacesIn(*matrix);
    if (!shape) shape.emplace(matrix->shape[1]);
    Require(matrix->shape[1] == std::ssize(*shape), "the indices differ in length");
    for (const Index& place : places) {
      for (std::size_t axis = 0; axis < place.size(); ++axis)
        (*shape)[axis] = std::max((*shape)[axis], place[axis] + 1);
    }
  }
  return shape.value();
}

SparseArray SparseArray::Read(const Array& indices, const Array& values, const Array& shape) {
  SparseArray sparse{PlacesIn(indices), values, IntegerVector(shape)};
  Require(values.shape == Shape{indices.shape[0]}, "each index needs one value");
  Require(indices.shape[1] == shape.shape[0], "an index must be as long as the dense shape");
  if (sparse.shape.empty() || std::ranges::min(sparse.shape) < 0)
    throw UnspecifiedCall("the dense shape is empty or has a negative size");
  std::vector<bool> is_taken(NumElements(sparse.shape));
  for (const Index& place : sparse.places) {
    if (!IsInside(place, sparse.shape) || is_taken[OffsetOf(place, sparse.shape)])
      throw UnspecifiedCall("an index is out of range or repeats");
    is_taken[OffsetOf(place, sparse.shape)] = true;
  }
  return sparse;
}

SparseArray SparseArray::Read(const Call& call, std::size_t first, std::size_t step) {
  return Read(call[first], call[first + step], call[first + 2 * step]);
}

SparseArray SparseArray::ReadOrdered(const Call& call, std::size_t first, std::size_t step) {
  SparseArray sparse = Read(call, first, step);
  if (!std::is_sorted(sparse.places.begin(), sparse.places.end()))
    throw UnspecifiedCall("the indices are out of order");
  return sparse;
}

SparseArray SparseArray::Masked(const Array& dense, const Array& mask) {
  SparseArray sparse{{}, {}, dense.shape};
  ForEachIndex(dense.shape, [&](const Index& place) {
    if (mask.At(place).real() != 0) sparse.places.push_back(place);
  });
  sparse.values = sparse.Gathered(dense);
  return sparse;
}

SparseArray SparseArray::FromNumbers(const Array& numbers, const Array& values) {
  SparseArray sparse = Masked(numbers, numbers);
  sparse.values.dtype = values.dtype;
  for (Element& value : sparse.values.elements)
    value = values.elements.at(static_cast<std::size_t>(value.real()) - 1);
  return sparse;
}

Array SparseArray::Dense(const Element& fill) const {
  Array dense{values.dtype, shape, std::vector<Element>(NumElements(shape), fill)};
  for (std::size_t entry = 0; entry < places.size(); ++entry)
    dense.At(places[entry]) = values.elements[entry];
  return dense;
}

Array SparseArray::Numbered(std::int64_t first) const {
  Array numbers{pb::DT_INT64, shape, std::vector<Element>(NumElements(shape))};
  for (const Index& place : places) numbers.At(place).value = static_cast<Real>(first++);
  return numbers;
}

Array SparseArray::Gathered(const Array& dense) const {
  Array gathered{dense.dtype, {std::ssize(places)}};
  gathered.elements.reserve(places.size());
  for (const Index& place : places) gathered.elements.push_back(dense.At(place));
  return gathered;
}

Arrays SparseArray::Parts() const {
  Index flat;
  for (const Index& place : places) flat = Joined(std::move(flat), place);
  Array indices = ArrayOfIntegers(pb::DT_INT64, flat);
  indices.shape = {std::ssize(places), std::ssize(shape)};
  return {std::move(indices), values, ArrayOfIntegers(pb::DT_INT64, shape)};
}

}  // namespace opcompat::judge

namespace opcompat::inputs {

SparsePattern SparsePattern::Random(CaseSet& cases, const Shape& shape) {
  SparsePattern pattern{shape};
  const SparsePattern full = Full(shape);
  for (const judge::Index& place : full.places) {
    if (cases.random().Whole(0, 1) == 0 || place == full.places.back())
      pattern.places.push_back(place);
  }
  return pattern;
}

SparsePattern SparsePattern::Full(const Shape& shape) {
  SparsePattern pattern{shape};
  judge::ForEachIndex(shape, [&](const judge::Index& place) { pattern.places.push_back(place); });
  return pattern;
}

SparsePattern SparsePattern::Shuffled(CaseSet& cases) const {
  SparsePattern shuffled = *this;
  for (std::int64_t entry = 1; entry < size(); ++entry)
    std::swap(shuffled.places[entry], shuffled.places[cases.random().Whole(0, entry - 1)]);
  return shuffled;
}

Input SparsePattern::IndexInput() const {
  std::vector<judge::Number> flat;
  flat.reserve(places.size() * shape.size());
  for (const judge::Index& place : places) {
    for (const std::int64_t index : place) flat.emplace_back(static_cast<judge::Real>(index));
  }
  return Values({size(), std::ssize(shape)}, std::move(flat));
}

std::vector<Input> SparsePattern::With(Input values, const std::vector<Input>& more) const {
  std::vector<Input> inputs{IndexInput(), std::move(values), SizesInput(shape)};
  inputs.insert(inputs.end(), more.begin(), more.end());
  return inputs;
}

std::vector<Input> SparsePattern::With(Fill fill, const std::vector<Input>& more) const {
  return With(Data({size()}, fill), more);
}

std::vector<SparsePattern> UsualPatterns(CaseSet& cases, std::size_t least_rank) {
  std::vector<SparsePattern> patterns;
  for (const Shape& shape : std::vector<Shape>{{4, 5}, {kShort}, {3, 2, 4}, {2, 3, 1, 2}}) {
    if (shape.size() >= least_rank) patterns.push_back(SparsePattern::Random(cases, shape));
  }
  patterns.push_back({{3, 2}});
  patterns.push_back(SparsePattern::Full({2, 3}));
  return patterns;
}

std::vector<Input> MismatchedSparseMatrix(const std::vector<Input>& more) {
  return SparsePattern{{2, 3}, {{0, 1}, {1, 2}}}.With(Data({1}), more);
}

}  // namespace opcompat::inputs
