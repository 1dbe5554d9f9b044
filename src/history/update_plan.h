#pragma once

#include <set>
#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"

namespace opcompat {

struct DroppedEntry {
  const OpEntry* entry = nullptr;
  // Its place among its op's entries, from 1, and how many those were.
  std::size_t number = 0, of = 0;
};

// What brings a history up to date. It points into the history and the registry.
struct UpdatePlan {
  // In the order of their names.
  std::vector<const OpEntry*> appended{};
  std::vector<DroppedEntry> dropped{};
  // The errors that were not accepted. While there are any, the plan must not be carried out.
  Findings refusals{};
  // The refused ops that accepting would let through.
  std::set<std::string> acceptable{};
  // On what is recorded. Once it is, no check reports its changes any more.
  Findings warnings{};

  bool ChangesNothing() const { return appended.empty() && dropped.empty(); }
};

// `accepted` holds the names or globs of ops that may break: they lose the entries that they no
// longer suit. Throws for one that matches no op. A finding of a rule in `raised` counts as an
// error.
UpdatePlan PlanUpdate(const History& history, const Registry& registry,
                      const std::vector<std::string>& accepted,
                      const std::set<const Rule*>& raised = {});

// Makes the plan leave the refused ops as they are, so that it can be carried out for the rest.
// Gives the refusals.
Findings SkipRefusedOps(UpdatePlan& plan);

// The ops that differ from their last entry, or have none.
std::vector<const OpEntry*> UnrecordedOps(const History& history, const Registry& registry);

}  // namespace opcompat
