#pragma once

#include <cstdint>

#include "kernels/core/dims.h"
#include "kernels/core/merge_rule.h"

// The kernel of the ops that write or accumulate updates at given places of a tensor.
namespace opcompat::kernels {

// Merges row i of `updates` into row rows[i] of `base`, or into none if that is kPadding. Both are
// seen as matrices of `width` columns. The last replacement wins, and so does NaN in kMin and kMax.
Tensor MergeRows(MergeRule rule, const Tensor& base, const Tensor& updates, const Indices& rows,
                 std::int64_t width);

}  // namespace opcompat::kernels
