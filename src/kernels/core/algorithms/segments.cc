#include "kernels/core/algorithms/segments.h"

#include <algorithm>
#include <map>

#include "kernels/core/arrays.h"
#include "kernels/core/integers.h"
#include "kernels/core/take.h"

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
