#pragma once

#include <chrono>
#include <cstddef>

// Input past one of these is refused. docs/limits.md states them for users.
namespace opcompat {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr std::size_t kMaxTextBytes = 256 * kMebibyte;
inline constexpr std::size_t kMaxModelBytes = 2048 * kMebibyte;
inline constexpr int kMaxNesting = 100;
// As in Linux.
inline constexpr int kMaxLinksInPath = 40;
inline constexpr std::size_t kMaxSubprocessOutput = 256 * kMebibyte;
inline constexpr std::chrono::seconds kMaxSubprocessTime{120};

}  // namespace opcompat
