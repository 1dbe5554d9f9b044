#include "kernels/ops/ragged/nested_splits.h"

#include <algorithm>
#include <utility>

#include "kernels/core/integers.h"

namespace opcompat::kernels {

MaybeShape ShapeOfRaggedValues(const ShapeContext& context, int count) {
  AtLeast(count, 1, "the number of ragged axes");
  for (int i = 0; i < count; ++i) context.WithRank(i, 1);
  return context.WithRankAtLeast(count, 1);
}

void CheckNestedSplits(const std::vector<Indices>& nested_splits, std::int64_t value_count) {
  std::int64_t items = value_count;
  for (auto splits = nested_splits.rbegin(); splits != nested_splits.rend(); ++splits) {
    if (splits->empty() || splits->front() != 0 || splits->back() != items ||
        !std::is_sorted(splits->begin(), splits->end())) {
      throw InvalidInput("the row splits must rise from 0 to {}", items);
    }
    items = std::ssize(*splits) - 1;
  }
}

std::vector<Indices> ReadNestedSplits(const KernelContext& context, int count) {
  std::vector<Indices> nested_splits(count);
  for (int i = 0; i < count; ++i) nested_splits[i] = IndicesIn(context.inputs[i]);
  CheckNestedSplits(nested_splits, context.inputs[count].shape[0]);
  return nested_splits;
}

}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

std::vector<Index> LeadingVectors(const Call& call, std::size_t count) {
  std::vector<Index> vectors(count);
  for (std::size_t input = 0; input < count; ++input) vectors[input] = IntegerVector(call[input]);
  return vectors;
}

}  // namespace

RaggedArray::RaggedArray(std::vector<Index> splits, Array flat_values)
    : nested_splits(std::move(splits)), values(std::move(flat_values)) {
  Require(!nested_splits.empty() && values.rank() > 0, "a ragged tensor needs splits and values");
  for (std::size_t axis = 0; axis < nested_splits.size(); ++axis) {
    const Index& own = nested_splits[axis];
    const std::int64_t items =
        axis + 1 < nested_splits.size() ? std::ssize(nested_splits[axis + 1]) - 1 : values.shape[0];
    Require(!own.empty() && own[0] == 0 && std::ranges::is_sorted(own),
            "the splits do not rise from 0");
    Require(own.back() <= items, "the splits go past the last value");
    if (own.back() < items) throw UnspecifiedCall("some values are in no row");
  }
}

RaggedArray::RaggedArray(const Call& call, std::size_t count)
    : RaggedArray(LeadingVectors(call, count), call[count]) {}

Shape RaggedArray::BoundingShape() const {
  Shape shape{std::ssize(nested_splits[0]) - 1};
  for (const Index& splits : nested_splits) {
    std::int64_t& longest = shape.emplace_back(0);
    for (std::size_t row = 1; row < splits.size(); ++row)
      longest = std::max(longest, splits[row] - splits[row - 1]);
  }
  return Joined(shape, From(values.shape, 1));
}

const Element* RaggedArray::Find(const Index& index) const {
  std::int64_t item = index[0], axis = 1;
  if (item + 1 >= std::ssize(nested_splits[0])) return nullptr;
  for (const Index& splits : nested_splits) {
    const std::int64_t end = splits[item + 1];
    item = splits[item] + index[axis++];
    if (item >= end) return nullptr;
  }
  return &values.At(Inserted(From(index, axis), 0, item));
}

}  // namespace opcompat::judge
