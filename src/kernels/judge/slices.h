#pragma once

#include "kernels/judge/definitions.h"

// Parts of arrays, for the ops that move data.
namespace opcompat::judge {

Shape BatchOf(const Array& matrices);

Array Filled(pb::DataType dtype, const Shape& shape, const Element& element);

// `shape` elements along each axis, from `begin` in steps of `strides`.
Array Cut(const Array& input, const Index& begin, const Index& strides, const Shape& shape);

// What is added before and after each dimension.
struct Margins {
  Index before{}, after{};

  // `sign` is -1 to crop.
  Shape Around(Shape shape, std::int64_t sign = 1) const {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      shape[axis] += sign * (before[axis] + after[axis]);
    }
    return shape;
  }
};

Margins MarginsOf(const Array& pairs, std::int64_t rank);

// The rows of `indices`, each the start of an index into `shape`.
std::vector<Index> IndexRows(const Array& indices, const Shape& shape);

// The offsets of the elements along `axis`, for each place in the other axes in row-major order.
std::vector<Index> OffsetsAlongAxis(const Shape& shape, std::int64_t axis);

// An array that holds its own row-major offsets. An op that moves data shows with it where each
// element of its result comes from.
Array OwnOffsets(const Shape& shape);

// A vector of exact sizes or indices: the reverse of IntegerVector.
Array ArrayOfIntegers(pb::DataType dtype, const Index& values);

}  // namespace opcompat::judge
