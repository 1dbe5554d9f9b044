#pragma once

#include <cstdint>

#include "kernels/core/context.h"

// For ops whose indices are tuples that address the leading axes of another tensor.
namespace opcompat::kernels {

// The row-major position within `sizes` of each of `count` tuples. One that is out of range throws,
// or gives kPadding if the node's bad_indices_policy is IGNORE.
Indices TuplePositions(const OpNode& node, const Tensor& tuples, std::int64_t count,
                       const Shape& sizes);

// The offsets of the elements of those rows, in a matrix of `width` columns.
Indices RowOffsets(const Indices& rows, std::int64_t width);

}  // namespace opcompat::kernels
