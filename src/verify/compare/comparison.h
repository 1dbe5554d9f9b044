#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "kernels/judge/array.h"

namespace opcompat {

// An error of at most this many times its bound is never gross.
inline constexpr int kGrossExcess = 4;

// An element of an output that is outside its bound.
struct WrongElement {
  std::size_t output = 0, offset = 0;
  // Not a matter of accuracy: an exact result is wrong, or half of the digits are.
  bool is_gross = false;
  // It comes from inputs that are huge, tiny or not finite, so other faults make better examples.
  bool has_extreme_input = false;
  // The error, and the most that is allowed. Both 0 where ULPs mean nothing, as for NaN.
  double ulps = 0, allowed_ulps = 0;
  // How well it shows the fault: the error over the bound or, for a gross one, over the larger of 1
  // and the true value.
  double weight = 0;

  bool IsWorseThan(const WrongElement& other) const;
};

struct Comparison {
  std::vector<WrongElement> wrong_elements{};
  // The count of elements for which the judge has an answer.
  std::size_t compared = 0;
  // The largest error of a finite result, not counting tolerated deviations.
  double max_ulp = 0;
  // The reasons for which inexact results were tolerated.
  std::set<judge::ToleratedDeviation> deviations{};
};

// True if each part of `a` equals that of `b`, or both are NaN.
bool IsSameNumber(judge::Number a, judge::Number b);

// The outputs must be equal in count, dtypes and shapes.
Comparison CompareOutputs(const std::vector<Tensor>& got, const std::vector<judge::Array>& want);

}  // namespace opcompat
