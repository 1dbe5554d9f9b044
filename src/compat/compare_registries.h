#pragma once

#include <set>
#include <string_view>

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"

// Both comparisons return their findings sorted by op name.
namespace opcompat {

// The main compatibility check. An op gets an error exactly when TensorFlow's own check rejects it.
// If `only` is set, findings for other ops may be omitted.
Findings CheckAgainstHistory(const History& history, const Registry& registry,
                             const std::set<std::string_view>* only = nullptr);

// Returns every change between two registries. An op that is the same in both is not reported, even
// if it is invalid.
Findings DiffRegistries(const Registry& before, const Registry& after);

void SortByOp(Findings& findings);

}  // namespace opcompat
