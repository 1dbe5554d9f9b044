#pragma once

#include <vector>

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// What becomes of one of the fork's changes when the fork moves to a newer upstream.
enum class ChangeFate {
  // No upstream was given.
  kNotSorted,
  kUpstreamed,
  kCarriesOver,
  kCollides,
  // A side does not know the part that the change is about.
  kUnchecked,
};

struct ForkChange {
  // From the base to the fork.
  Finding finding{};
  ChangeFate fate = ChangeFate::kNotSorted;
};

struct ForkComparison {
  std::vector<ForkChange> changes{};
  // The `fork-collision` findings.
  Findings collisions{};
  // Upstream's changes that break the fork's saved graphs, once the fork's own changes are carried
  // over. No collision is repeated here.
  Findings upstream_breaks{};
  // The fork's ops that TensorFlow would not register.
  Findings invalid_ops{};
};

// Compares a fork with the base that it was made from, and with a newer upstream unless that is
// null.
ForkComparison CompareFork(const Registry& base, const Registry& fork, const Registry* upstream);

// Whether the finding is only about the order or the spelling of something.
bool IsCosmeticChange(const Finding& change);

// Whether the finding says that something was not compared.
bool IsUncertainChange(const Finding& change);

}  // namespace opcompat
