#pragma once

#include <cstdint>

#include "kernels/core/context.h"
#include "kernels/inputs/case_set.h"
#include "kernels/judge/definitions.h"
#include "kernels/ops/reduction/folds.h"
#include "kernels/ops/reduction/reduction.h"

// What the ops that group rows into segments have in common.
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

namespace opcompat::judge {

// Folds each column of each segment of `data`, whose first `id_rank` axes have one id for each
// place. A segment with no terms gives `empty`.
Array FoldSegments(const Array& data, const Index& ids, std::int64_t id_rank, std::int64_t count,
                   Fold fold, const Element& empty);

// Requires sorted ids, and gives the number of segments that they span.
std::int64_t SpanOfSortedIds(const Index& ids);

// Requires that `ids` has a shape that starts that of `data`, and gives the number of segments.
std::int64_t UnsortedSegmentCount(const Array& data, const Array& ids, const Array& count);

// The values of `splits`, which must cut `values` into segments.
Index SegmentSplits(const Array& splits, const Array& values);

}  // namespace opcompat::judge

namespace opcompat::inputs {

// `segments` runs of `length` equal ids, from 0 up.
Input SegmentRuns(std::int64_t segments, std::int64_t length);

// Random whole numbers from `low` to `high`.
Input RandomIds(CaseSet& cases, const Shape& shape, std::int64_t low, std::int64_t high);

}  // namespace opcompat::inputs
