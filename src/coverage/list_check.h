#pragma once

#include "coverage/name_table.h"
#include "extract/name_list.h"
#include "registry/finding.h"
#include "registry/op_filter.h"
#include "registry/registry.h"

namespace opcompat {

// Returns what is wrong with a list of supported ops, in the order of its lines. An entry is
// reported only if `filter` selects its name or an op that it stands for.
Findings CheckNameList(const NameList& list, const Registry& registry, const NameTable& table,
                       const OpFilter& filter = {});

}  // namespace opcompat
