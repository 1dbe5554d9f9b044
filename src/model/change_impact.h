#pragma once

#include <optional>
#include <set>
#include <string>

#include "graph/graph.h"
#include "model/target.h"
#include "registry/finding.h"

namespace opcompat {

// A project's ops before and after a change. They may be only a few custom ops.
struct ChangedOps {
  Target today{};
  // The ops at the base of the change, if there is a base. A fault that they cause too is
  // pre-existing.
  std::optional<Target> base{};
  // The last signature that each op had before the change. This tells which ops the project has
  // ever had.
  Target recorded{};
};

struct ChangeImpact {
  Findings findings{};
  // These consider only faults that the project's own ops cause.
  bool loads = true, usable = true;
  // The model's ops that the project never had, and that were therefore not judged.
  std::set<std::string> other_ops{};
};

ChangeImpact ImpactOn(const Model& model, const ChangedOps& ops, Targets& targets);

}  // namespace opcompat
