#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/core/merge_rule.h"
#include "kernels/judge/definitions.h"

// Checks for the ops that read, write or accumulate elements at given places of a tensor.
namespace opcompat::judge {

// In place of an offset: the index was out of range, and the op was told to ignore that.
inline constexpr std::int64_t kIgnoredOffset = -1;

// The updates of one element, of which there is at least one.
using Updates = std::vector<const Element*>;
using ElementMerger = std::function<Element(const Element& old, const Updates& updates)>;

// The updates may be applied in any order, so any one of several replacements is right.
Element MergedElement(MergeRule rule, const Element& old, const Updates& updates,
                      pb::DataType dtype);

// Merges element i of `updates` into the element of `base` at offsets[i].
Array MergeElements(MergeRule rule, Array base, const Array& updates, const Index& offsets);
Array MergeElements(const ElementMerger& merge, Array base, const Array& updates,
                    const Index& offsets);

// The slices that index tuples select from a tensor.
struct TupleSelection {
  Shape shape{};
  // For each selected element, its offset in the tensor, or kIgnoredOffset.
  Index offsets{};
};

// Follows the call's attr bad_indices_policy.
TupleSelection SelectByTuples(const Call& call, const Array& indices, const Shape& shape);

}  // namespace opcompat::judge
