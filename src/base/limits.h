#pragma once

#include <chrono>
#include <cstddef>

// Input that exceeds one of these limits is rejected. docs/limits.md lists them for users.
namespace opcompat {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr std::size_t kMaxTextBytes = 256 * kMebibyte;
inline constexpr std::size_t kMaxModelBytes = 2048 * kMebibyte;
inline constexpr int kMaxNesting = 100;
// The number of symbolic links to follow in one path. Linux has the same limit.
inline constexpr int kMaxLinksInPath = 40;
inline constexpr std::size_t kMaxSubprocessOutput = 256 * kMebibyte;
inline constexpr std::chrono::seconds kMaxSubprocessTime{120};

}  // namespace opcompat
