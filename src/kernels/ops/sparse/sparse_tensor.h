#pragma once

#include <functional>
#include <string_view>

#include "kernels/op_family.h"

// Sparse tensors, which ops take and give as three tensors: the [n, rank] indices of the entries,
// their [n] values, and the [rank] dense shape.
namespace opcompat::kernels {

// The numbers of entries and of axes, as far as they are known.
struct SparseSizes {
  Int entries = kUnknownSize, rank = kUnknownSize;

  // The shapes of the indices, the values and the dense shape.
  Shapes AsShapes() const { return {Shape{entries, rank}, Shape{entries}, Shape{rank}}; }
};

// The sizes of the sparse tensor whose three parts are the inputs `first`, `first + step` and
// `first + 2 * step`.
SparseSizes SparseSizesAt(const ShapeContext& context, int first, int step = 1);

// Convert between an index and its position, which is its row-major offset in the dense `shape`. An
// index that is out of range throws InvalidInput.
Int PositionIn(const Shape& shape, const Indices& index);
Indices IndexAtPosition(const Shape& shape, Int position);
// The same conversions, for each row of an [n, rank] matrix of indices.
Indices PositionsOfRows(const Shape& shape, const Tensor& indices);
Tensor RowsOfPositions(const Shape& shape, const Indices& positions);

struct SparseTensor {
  static SparseTensor Read(const Tensors& inputs, int first, int step = 1);

  // Only the entries with these numbers, in this order.
  SparseTensor Entries(const Indices& numbers) const;
  SparseTensor InRowMajorOrder() const;
  // The indices, the values and the dense shape.
  Tensors Parts() const;

  // Row-major, in `shape`.
  Indices positions;
  Tensor values;
  Shape shape;
};

// The value at each of `wanted`, or zero where `positions` lacks it.
Tensor ValuesAtPositions(const Indices& positions, const Tensor& values, const Indices& wanted);

// The smallest dense shape that holds the rows of all of these matrices of indices.
Shape ShapeAroundRows(std::initializer_list<const Tensor*> indices);

// The index in `keys` at which each run of equal keys starts, followed by the size of `keys`.
Indices RunBoundaries(const Indices& keys);

}  // namespace opcompat::kernels

namespace opcompat::judge {

// A sparse op is checked by making its inputs dense, taking the result of the dense op, and reading
// that at the places that must have entries.
struct SparseArray {
  // Throws InvalidInput if the shapes of the three parts do not match, and UnspecifiedCall if an
  // index repeats or is out of range. ReadOrdered also throws UnspecifiedCall if the indices are
  // not in row-major order.
  static SparseArray Read(const Array& indices, const Array& values, const Array& shape);
  static SparseArray Read(const Call& call, std::size_t first, std::size_t step = 1);
  static SparseArray ReadOrdered(const Call& call, std::size_t first, std::size_t step = 1);

  // The elements of `dense` wherever `mask` is not zero.
  static SparseArray Masked(const Array& dense, const Array& mask);
  // The reverse of Numbered: for each number n > 0 in `numbers`, makes an entry at its place that
  // holds the nth of `values`. Running a dense op between the two shows where it moves each entry.
  static SparseArray FromNumbers(const Array& numbers, const Array& values);

  Array Dense(const Element& fill = {}) const;
  // A dense array that has each entry's number, counted from `first`, and 0 elsewhere.
  Array Numbered(std::int64_t first = 1) const;
  // The elements of `dense` at the places of the entries.
  Array Gathered(const Array& dense) const;
  // The indices, the values and the dense shape.
  Arrays Parts() const;

  std::vector<Index> places;
  Array values;
  Shape shape;
};

std::vector<Index> PlacesIn(const Array& indices);
// The smallest dense shape that holds the rows of all of these matrices of indices.
Shape EnclosingShape(std::initializer_list<const Array*> indices);

}  // namespace opcompat::judge

namespace opcompat::inputs {

// Where a sparse input has entries.
struct SparsePattern {
  // Has entries at about half of the places, always including the last. They are in row-major
  // order.
  static SparsePattern Random(CaseSet& cases, const Shape& shape);
  static SparsePattern Full(const Shape& shape);

  SparsePattern Shuffled(CaseSet& cases) const;

  std::int64_t size() const { return std::ssize(places); }
  Input IndexInput() const;
  // The three inputs, followed by `more`.
  std::vector<Input> With(Input values, const std::vector<Input>& more = {}) const;
  std::vector<Input> With(Fill fill, const std::vector<Input>& more = {}) const;

  Shape shape;
  std::vector<judge::Index> places{};
};

// Patterns of ranks from `least_rank` to 4, with one that has no entries and one that is full.
std::vector<SparsePattern> UsualPatterns(CaseSet& cases, std::size_t least_rank = 1);

// A sparse matrix of shape [2, 3] with more indices than values, followed by `more`.
std::vector<Input> MismatchedSparseMatrix(const std::vector<Input>& more = {});

}  // namespace opcompat::inputs
