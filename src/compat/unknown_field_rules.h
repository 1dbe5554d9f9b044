#pragma once

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// Returns one `unknown-field` finding for each field that our schema lacks, located at the first op
// that has the field.
Findings FindUnknownFieldsIn(const Registry& registry);

}  // namespace opcompat
