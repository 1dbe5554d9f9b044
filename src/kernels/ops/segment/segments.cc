#include "kernels/ops/segment/segments.h"

#include <map>

#include "kernels/op_family.h"

namespace opcompat::kernels {

Int SortedSegmentCount(const ShapeContext& context, int input) {
  const std::optional<Indices> ids = context.VectorConstant(input);
  if (!ids) return kUnknownSize;
  if (ids->empty()) return 0;
  if (!std::ranges::is_sorted(*ids)) throw InvalidInput("segment ids must be sorted");
  AtLeast(ids->front(), 0, "a segment id");
  return AddSizes(ids->back(), 1);
}

Int GivenSegmentCount(const ShapeContext& context, int input) {
  const std::optional<Int> count = context.ScalarConstant(input);
  return count ? AtLeast(*count, 0, context.Name(input)) : kUnknownSize;
}

Shapes ShapeOfUnsortedSegments(const ShapeContext& context) {
  const Int count = GivenSegmentCount(context, 2);
  const MaybeShape& ids = context.shape(1);
  if (!ids) return {std::nullopt};
  const MaybeShape data = context.WithRankAtLeast(0, RankOf(*ids));
  if (!data) return {std::nullopt};
  MergeShapes(Head(*data, RankOf(*ids)), ids, "the first sizes of the data and those of the ids");
  return {Chain({count}, Tail(*data, RankOf(*ids)))};
}

Tensor ReduceSegments(const Tensor& data, const Indices& ids, const Shape& shape,
                      const std::function<Tensor(const Tensor& rows)>& reduce,
                      const Tensor& empty) {
  std::map<Int, Indices> members;
  for (Int slice = 0; slice < std::ssize(ids); ++slice) {
    if (ids[slice] >= 0) members[CheckIndex(ids[slice], shape[0])].push_back(slice);
  }
  if (members.empty()) return Broadcast(empty, shape);
  const Int width = ProductOf(Tail(shape, 1));
  const Tensor slices = Reshaped(data, {std::ssize(ids), width});
  Tensors results;
  results.reserve(members.size());
  std::vector<const Tensor*> parts;
  Indices sources(shape[0], kPadding);
  for (const auto& [id, rows] : members) {
    sources[id] = std::ssize(results);
    parts.push_back(&results.emplace_back(reduce(Transposed(TakeAlong(slices, 0, rows), {1, 0}))));
  }
  const Tensor stacked = Reshaped(EndToEnd(parts), {std::ssize(results), width});
  return Reshaped(TakeGrid(stacked, {sources, Sequence(width)}, &empty), shape);
}

Indices SegmentIdsOfSplits(const Indices& splits, Int count) {
  if (splits.empty() || splits.front() != 0 || splits.back() != count ||
      !std::ranges::is_sorted(splits)) {
    throw InvalidInput("the splits must rise from 0 to {}, the number of values", count);
  }
  Indices ids;
  for (Int id = 0; id + 1 < std::ssize(splits); ++id) ids.resize(splits[id + 1], id);
  return ids;
}

}  // namespace opcompat::kernels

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

namespace opcompat::inputs {

Input SegmentRuns(std::int64_t segments, std::int64_t length) {
  std::vector<judge::Number> ids;
  for (std::int64_t id = 0; id < segments; ++id) {
    ids.insert(ids.end(), length, static_cast<judge::Real>(id));
  }
  return VectorOf(ids);
}

Input RandomIds(CaseSet& cases, const Shape& shape, std::int64_t low, std::int64_t high) {
  std::vector<judge::Number> ids(NumElements(shape));
  for (judge::Number& id : ids) id = static_cast<judge::Real>(cases.random().Whole(low, high));
  return Values(shape, ids);
}

}  // namespace opcompat::inputs
