#pragma once

#include <set>
#include <string_view>

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"

// Findings come in the order of their ops' names.
namespace opcompat {

// The gate. An op has an error exactly when TensorFlow's own check refuses it.
// With `only`, findings on other ops may be left out.
Findings CheckAgainstHistory(const History& history, const Registry& registry,
                             const std::set<std::string_view>* only = nullptr);

// Every change. What is the same on both sides is silent, even if it is invalid.
Findings DiffRegistries(const Registry& before, const Registry& after);

void SortByOp(Findings& findings);

}  // namespace opcompat
