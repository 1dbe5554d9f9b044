#pragma once

#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace opcompat::inputs {

// The same numbers on every platform, which the standard's distributions do not promise.
class Random {
 public:
  // Each label has a sequence of its own, so one op's inputs do not depend on which others run.
  Random(std::uint32_t seed, std::string_view label) {
    std::vector<std::uint32_t> words(label.begin(), label.end());
    words.push_back(seed);
    std::seed_seq sequence(words.begin(), words.end());
    engine_.seed(sequence);
  }

  // Both ends included.
  std::int64_t Whole(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }

  long double Between(long double low, long double high) {
    return low + (high - low) * (static_cast<long double>(engine_()) * 0x1p-64L);
  }

  template <typename T>
  const T& Pick(const std::vector<T>& items) {
    return items[Whole(0, std::ssize(items) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace opcompat::inputs
