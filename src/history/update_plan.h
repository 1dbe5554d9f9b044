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
  // The entry's 1-based position among its op's entries, and the number of those entries.
  std::size_t number = 0, of = 0;
};

// The changes that bring a history up to date. It holds pointers into the history and the registry.
struct UpdatePlan {
  // The ops to append, sorted by name.
  std::vector<const OpEntry*> appended{};
  std::vector<DroppedEntry> dropped{};
  // The errors that were not accepted. While there are any, the plan must not be carried out.
  Findings refusals{};
  // The refused ops that --accept-breaking would allow.
  std::set<std::string> acceptable{};
  // Warnings about the changes being recorded. Later checks will no longer report these changes.
  Findings warnings{};

  bool ChangesNothing() const { return appended.empty() && dropped.empty(); }
};

// `accepted` holds the names or globs of ops whose breaking changes are allowed. The plan drops the
// history entries that those ops are incompatible with. Throws if a pattern matches no op. Findings
// of the rules in `raised` are treated as errors.
UpdatePlan PlanUpdate(const History& history, const Registry& registry,
                      const std::vector<std::string>& accepted,
                      const std::set<const Rule*>& raised = {});

// Removes the refused ops from the plan, so that it can be carried out for the others. Returns the
// refusals.
Findings SkipRefusedOps(UpdatePlan& plan);

// The ops that differ from their last entry, or have none.
std::vector<const OpEntry*> UnrecordedOps(const History& history, const Registry& registry);

}  // namespace opcompat
