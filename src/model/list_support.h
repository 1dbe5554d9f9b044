#pragma once

#include <set>
#include <string>

#include "coverage/supported_ops.h"
#include "graph/graph.h"
#include "registry/finding.h"
#include "registry/op_filter.h"

namespace opcompat {

// A report that rests on CheckModelAgainstList must say this.
inline constexpr std::string_view kOnlyNamesWereCompared =
    "Only the names of ops were compared. A converter may still refuse a dtype or an attr.";

struct ListVerdict {
  // The ops that a converter must support to take the model, and those of them that it does not.
  std::set<std::string> needed{}, lacking{};
  Findings findings{};
};

// Compares the ops that are left in the model after freezing with a converter's list. Throws if no
// node is left, since a pass would then rest on nothing.
ListVerdict CheckModelAgainstList(const Model& model, const SupportedOps& supported,
                                  const OpFilter& filter = {});

}  // namespace opcompat
