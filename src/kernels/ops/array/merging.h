#pragma once

#include "kernels/core/dims.h"
#include "kernels/judge/definitions.h"

// For the ops that write or accumulate updates at given places of a tensor.
namespace opcompat {

// How an update combines with the value that is already there.
enum class MergeRule { kReplace, kAdd, kSubtract, kMin, kMax };

namespace kernels {

// Merges row i of `updates` into row rows[i] of `base`, or into none if that is kPadding. Both are
// seen as matrices of `width` columns. The last replacement wins, and so does NaN in kMin and kMax.
Tensor MergeRows(MergeRule rule, const Tensor& base, const Tensor& updates, const Indices& rows,
                 std::int64_t width);

}  // namespace kernels

namespace judge {

// In place of an offset: the index was out of range, and the op was told to ignore that.
inline constexpr std::int64_t kIgnoredOffset = -1;

// Merges element i of `updates` into the element of `base` at offsets[i]. Updates of one element
// may be applied in any order, so any one of several replacements is right.
Array MergeElements(MergeRule rule, Array base, const Array& updates, const Index& offsets);

// An array that holds its own row-major offsets. An op that moves data shows with it where each
// element of its result comes from.
Array OwnOffsets(const Shape& shape);

// The slices that index tuples select from a tensor.
struct TupleSelection {
  Shape shape{};
  // For each selected element, its offset in the tensor, or kIgnoredOffset.
  Index offsets{};
};

// Follows the call's attr bad_indices_policy.
TupleSelection SelectByTuples(const Call& call, const Array& indices, const Shape& shape);

}  // namespace judge
}  // namespace opcompat
