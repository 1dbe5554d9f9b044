#include "kernels/judge/slices.h"

#include "kernels/judge/ordering.h"

namespace opcompat::judge {

Shape BatchOf(const Array& matrices) { return Part(matrices.shape, 0, matrices.rank() - 2); }

Array Filled(pb::DataType dtype, const Shape& shape, const Element& element) {
  return {dtype, shape, std::vector<Element>(NumElements(shape), element)};
}

Array Cut(const Array& input, const Index& begin, const Index& strides, const Shape& shape) {
  return Build(input.dtype, shape, [&](Index index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      index[axis] = begin[axis] + index[axis] * strides[axis];
    }
    return input.At(index);
  });
}

Margins MarginsOf(const Array& pairs, std::int64_t rank) {
  Require(pairs.shape == Shape{rank, 2}, "each dimension needs two margins");
  Margins margins;
  for (const std::int64_t margin : Integers(pairs)) {
    Require(margin >= 0, "a margin is negative");
    (margins.before.size() == margins.after.size() ? margins.before : margins.after)
        .push_back(margin);
  }
  return margins;
}

std::vector<Index> IndexRows(const Array& indices, const Shape& shape) {
  const std::int64_t length = indices.shape[Axis(-1, indices.rank())];
  Require(length <= std::ssize(shape), "an index is longer than the rank");
  if (length == 0) throw UnspecifiedCall("an empty index");
  const Index flat = Integers(indices);
  std::vector<Index> rows;
  for (std::int64_t first = 0; first < std::ssize(flat); first += length) {
    rows.push_back(Part(flat, first, first + length));
  }
  return rows;
}

std::vector<Index> OffsetsAlongAxis(const Shape& shape, std::int64_t axis) {
  const std::int64_t stride = NumElements(From(shape, axis + 1));
  std::vector<Index> lines;
  ForEachIndex(Replaced(shape, axis, 1), [&](const Index& start) {
    auto offset = static_cast<std::int64_t>(OffsetOf(start, shape));
    for (std::int64_t& entry : lines.emplace_back(shape[axis])) {
      entry = offset;
      offset += stride;
    }
  });
  return lines;
}

Array OwnOffsets(const Shape& shape) {
  std::int64_t next = 0;
  return Build(pb::DT_INT64, shape, [&](const Index& /*index*/) { return Position(next++); });
}

Array ArrayOfIntegers(pb::DataType dtype, const Index& values) {
  return Build(dtype, {std::ssize(values)},
               [&](const Index& index) { return Position(values[index[0]]); });
}

}  // namespace opcompat::judge
