#pragma once

#include <optional>
#include <set>
#include <string>

#include "model/model.h"
#include "model/target.h"
#include "registry/finding.h"

namespace opcompat {

// A project's ops, which may be only a few custom ones.
struct ChangedOps {
  Target today{};
  // At the base of the change, if there is one. Faults that it has too are pre-existing.
  std::optional<Target> base{};
  // The last signature of each op before the change; it tells which ops the project once had.
  Target recorded{};
};

struct ChangeImpact {
  Findings findings{};
  // As far as the project's ops decide.
  bool loads = true, usable = true;
  // The model's ops that the project never had, and that were therefore not judged.
  std::set<std::string> other_ops{};
};

ChangeImpact ImpactOn(const Model& model, const ChangedOps& ops, Targets& targets);

}  // namespace opcompat
