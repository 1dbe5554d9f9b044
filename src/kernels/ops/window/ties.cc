#include "kernels/ops/window/ties.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "kernels/judge/arithmetic.h"
#include "kernels/ops/window/sliding.h"

namespace opcompat::judge {
namespace {

// The law tries every choice of routes in a group, so a group with more is not compared. The
// generated cases stay below this.
constexpr std::int64_t kMostRouteChoices = 4096;

// Windows with a tie whose choices depend on each other, since they have targets in common.
struct TieGroup {
  Index windows{}, targets{};
  // Stops counting once it is past the limit.
  std::int64_t choices = 1;
};

std::vector<TieGroup> GroupsOfTies(const GradientRoutes& routes) {
  Index parents(NumElements(routes.result));
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::int64_t target) {
    while (parents[target] != target) target = parents[target] = parents[parents[target]];
    return target;
  };
  for (const Index& targets : routes.targets) {
    for (const std::int64_t target : targets) {
      if (target != kNoWinner) parents[root(target)] = root(targets[0]);
    }
  }
  std::map<std::int64_t, TieGroup> by_root;
  for (std::int64_t window = 0; window < std::ssize(routes.targets); ++window) {
    const Index& targets = routes.targets[window];
    if (targets.size() < 2) continue;
    TieGroup& group = by_root[root(targets[0])];
    group.windows.push_back(window);
    group.choices = std::min(group.choices * std::ssize(targets), kMostRouteChoices + 1);
  }
  for (std::int64_t target = 0; target < std::ssize(parents); ++target) {
    const auto group = by_root.find(root(target));
    if (group != by_root.end()) group->second.targets.push_back(target);
  }
  std::vector<TieGroup> groups;
  groups.reserve(by_root.size());
  for (auto& entry : by_root) groups.push_back(std::move(entry.second));
  return groups;
}

// What arrives from the windows that have no tie.
std::vector<Summation> CertainSums(const GradientRoutes& routes) {
  std::vector<Summation> sums(NumElements(routes.result), Summation(routes.gradient.dtype));
  for (std::size_t window = 0; window < routes.targets.size(); ++window) {
    const Index& targets = routes.targets[window];
    if (targets.size() == 1) sums[targets[0]].Add(routes.gradient.elements[window].value);
  }
  return sums;
}

bool IsWithinSum(Real got, const Element& sum, const FloatFormat* format) {
  if (!sum.IsSpecified() || got == sum.real()) return true;
  if (format == nullptr) return false;
  if (!std::isfinite(sum.real())) return std::isnan(got) && std::isnan(sum.real());
  const Real allowed =
      std::max(format->Ulp(std::abs(sum.real())) / 2, sum.roundings * format->epsilon() * sum.size);
  return std::abs(got - sum.real()) <= allowed || (format->IsSubnormal(sum.real()) && got == 0);
}

// `choice` has a digit for each window of the group, which picks one of its targets.
bool Explains(std::int64_t choice, const TieGroup& group, const GradientRoutes& routes,
              const std::vector<Summation>& certain, const Array& got) {
  return std::ranges::all_of(group.targets, [&](std::int64_t target) {
    Summation total = certain[target];
    std::int64_t digits = choice;
    for (const std::int64_t window : group.windows) {
      const Index& targets = routes.targets[window];
      if (targets[digits % std::ssize(targets)] == target)
        total.Add(routes.gradient.elements[window].value);
      digits /= std::ssize(targets);
    }
    return IsWithinSum(got.elements[target].real(), total.Sum(), FloatFormatOf(got.dtype));
  });
}

Array ExpectedSums(const GradientRoutes& routes) {
  Array result{routes.gradient.dtype, routes.result};
  for (const Summation& total : CertainSums(routes)) result.elements.push_back(total.Sum());
  for (const TieGroup& group : GroupsOfTies(routes)) {
    const Bound bound = group.choices > kMostRouteChoices ? Bound::kUnspecified : Bound::kByLaw;
    for (const std::int64_t target : group.targets) result.elements[target] = {.bound = bound};
  }
  return result;
}

void RequireSomeRoutes(const GradientRoutes& routes, const Array& got) {
  const std::vector<Summation> certain = CertainSums(routes);
  for (const TieGroup& group : GroupsOfTies(routes)) {
    if (group.choices > kMostRouteChoices) continue;
    std::int64_t choice = 0;
    while (choice < group.choices && !Explains(choice, group, routes, certain, got)) ++choice;
    if (choice == group.choices)
      throw LawBroken("a window's gradient does not go to exactly one of its tied maxima");
  }
}

}  // namespace

Index WinnersAmong(const std::vector<MaxCandidate>& candidates) {
  if (candidates.empty()) throw UnspecifiedCall("a window covers nothing but padding");
  Real largest = kNan;
  for (const MaxCandidate& contender : candidates) largest = std::fmax(largest, contender.value);
  Index winners;
  bool has_nan = false;
  for (const MaxCandidate& contender : candidates) {
    has_nan = has_nan || std::isnan(contender.value);
    if (!(contender.value < largest)) winners.push_back(contender.offset);
  }
  if (has_nan) winners.push_back(kNoWinner);
  return winners;
}

kernels::Check RoutedSums(const std::function<GradientRoutes(const Call&)>& routes_of) {
  return kernels::Judged(
      [=](const Call& call) { return InLayoutOf(call.node, ExpectedSums(routes_of(call))); },
      [=](const Call& call, const Arrays& outputs) {
        RequireSomeRoutes(routes_of(call), ChannelsLast(call.node, outputs[0], outputs[0].rank()));
      });
}

}  // namespace opcompat::judge
