#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/core/op_spec.h"

// Where the gradient of a maximum may go. Each window sends all of it to one of the places that tie
// for its maximum.
namespace opcompat::judge {

// In place of an offset: the gradient is dropped.
inline constexpr std::int64_t kNoWinner = -1;

struct MaxCandidate {
  std::int64_t offset;
  Real value;
};

// The offsets of the candidates that may be the maximum. A kernel may let NaN win or skip it, and
// one that looks for a value equal to the maximum then finds none. So with NaN, the last entry is
// kNoWinner.
Index WinnersAmong(const std::vector<MaxCandidate>& candidates);

// With the channels last.
struct GradientRoutes {
  Array gradient;
  // For each element of `gradient`, the offsets in the result to one of which it is added.
  std::vector<Index> targets;
  Shape result;
};

// Checks an op whose one output is the sums that arrive along these routes. Where windows tie, a
// law looks for one choice of routes that explains all the sums.
kernels::Check RoutedSums(const std::function<GradientRoutes(const Call&)>& routes_of);

}  // namespace opcompat::judge
