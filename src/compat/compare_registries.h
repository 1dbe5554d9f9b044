#pragma once

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"

// Findings come in the order of their ops' names.
namespace opcompat {

// The gate. An op has an error exactly when TensorFlow's own check refuses it.
Findings CheckAgainstHistory(const History& history, const Registry& registry);

// Every change. What is the same on both sides is silent, even if it is invalid.
Findings DiffRegistries(const Registry& before, const Registry& after);

void SortByOp(Findings& findings);

}  // namespace opcompat
