#pragma once

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// Returns a `hidden-op-changed` for each change that only a build with other macros has. Both sides
// must be C++.
Findings DiffHiddenOps(const Registry& before, const Registry& after);

}  // namespace opcompat
