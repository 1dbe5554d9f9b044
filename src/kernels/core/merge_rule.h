#pragma once

namespace opcompat {

// How a scatter op combines an update with the value that is already there. Kernels and checks
// share this type, but each has its own arithmetic for it.
enum class MergeRule { kReplace, kAdd, kSubtract, kMin, kMax };

}  // namespace opcompat
