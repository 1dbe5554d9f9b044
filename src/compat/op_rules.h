#pragma once

#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// Returns an `op-added` or `op-succeeded` finding for each op of `added`, and an `op-removed`
// finding for each op of `removed`. `added` points into `after`, the new registry. `removed` holds
// the last known signature of each removed op.
Findings ReportAddedAndRemoved(const std::vector<const OpEntry*>& added,
                               const std::vector<const OpEntry*>& removed, const Registry& after);

// "attr 'k' became an input", or "" if nothing moved between attrs and inputs.
std::string DescribeMoves(const pb::OpDef& predecessor, const pb::OpDef& op);

Finding ReportDuplicate(const OpEntry& duplicate, const Registry& registry);

// Returns the fallback finding for two signatures that differ in a way that no other rule covers.
Finding ReportOtherChange(const OpEntry& before, const OpEntry& after);

}  // namespace opcompat
