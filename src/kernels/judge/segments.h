#pragma once

#include <cstdint>

#include "kernels/judge/definitions.h"
#include "kernels/judge/folds.h"

// Checks for the ops that group rows into segments.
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
