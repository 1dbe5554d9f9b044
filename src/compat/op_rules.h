#pragma once

#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// `op-added` or `op-succeeded` for each of `added`, and `op-removed` for each of `removed`.
// `added` and `after` are of the new side; `removed` holds last signatures.
Findings ReportAddedAndRemoved(const std::vector<const OpEntry*>& added,
                               const std::vector<const OpEntry*>& removed, const Registry& after);

// "attr 'k' became an input", or "" if nothing moved between attrs and inputs.
std::string DescribeMoves(const pb::OpDef& predecessor, const pb::OpDef& op);

Finding ReportDuplicate(const OpEntry& duplicate, const Registry& registry);

// For two signatures that differ in a way that no other rule names.
Finding ReportOtherChange(const OpEntry& before, const OpEntry& after);

}  // namespace opcompat
