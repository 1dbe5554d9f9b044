#include "kernels/judge/segments.h"

namespace opcompat::judge {

Array FoldSegments(const Array& data, const Index& ids, std::int64_t id_rank, std::int64_t count,
                   Fold fold, const Element& empty) {
  const Shape slice = From(data.shape, id_rank);
  Array output{data.dtype, Joined({count}, slice)};
  const std::int64_t width = NumElements(slice);
  std::vector<FoldTerms> terms(NumElements(output.shape));
  for (std::int64_t offset = 0; offset < std::ssize(data.elements); ++offset) {
    const std::int64_t id = ids[offset / width];
    if (id >= 0) terms[id * width + offset % width].push_back(data.elements[offset].value);
  }
  output.elements.reserve(terms.size());
  for (const FoldTerms& own : terms) {
    output.elements.push_back(own.empty() ? empty : fold(own, data.dtype));
  }
  return output;
}

std::int64_t SpanOfSortedIds(const Index& ids) {
  std::int64_t last = 0;
  for (const std::int64_t id : ids) {
    Require(id >= last, "the ids are negative or not sorted");
    last = id;
  }
  return ids.empty() ? 0 : last + 1;
}

std::int64_t UnsortedSegmentCount(const Array& data, const Array& ids, const Array& count) {
  Require(Part(data.shape, 0, ids.rank()) == ids.shape, "each slice needs one segment id");
  const std::int64_t segments = IntegerScalar(count);
  Require(segments >= 0, "the number of segments is negative");
  for (const std::int64_t id : Integers(ids)) Require(id < segments, "an id is out of range");
  return segments;
}

Index SegmentSplits(const Array& splits, const Array& values) {
  Index cuts = IntegerVector(splits);
  Require(values.rank() == 1, "the values must be a vector");
  Require(SpanOfSortedIds(cuts) == values.shape[0] + 1 && cuts[0] == 0,
          "the splits do not cover the values");
  return cuts;
}

}  // namespace opcompat::judge
