#pragma once

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// One `unknown-field` for each field that our schema lacks, at the first op that has it.
Findings FindUnknownFieldsIn(const Registry& registry);

}  // namespace opcompat
