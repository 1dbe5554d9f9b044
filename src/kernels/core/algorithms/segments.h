#pragma once

#include <cstdint>
#include <functional>

#include "kernels/core/context.h"

// Shape functions and kernels for the ops that group rows into segments.
namespace opcompat::kernels {

// The number of segments that a sorted vector of ids spans, if the input is a constant.
std::int64_t SortedSegmentCount(const ShapeContext& context, int input);

// The value of a scalar input that holds a count, if it is a constant.
std::int64_t GivenSegmentCount(const ShapeContext& context, int input);

// For an op that takes data, ids whose shape starts that of the data, and the number of segments.
Shapes ShapeOfUnsortedSegments(const ShapeContext& context);

// Reduces the slices of `data` that have the same id, of which there is one for each slice. A slice
// with a negative id is dropped. A segment with no slices is filled with the scalar `empty`.
Tensor ReduceSegments(const Tensor& data, const Indices& ids, const Shape& shape,
                      const std::function<Tensor(const Tensor& rows)>& reduce, const Tensor& empty);

// The segment of each of `count` values, where segment i runs from splits[i] to splits[i + 1].
Indices SegmentIdsOfSplits(const Indices& splits, std::int64_t count);

}  // namespace opcompat::kernels
