#pragma once

#include "coverage/name_table.h"
#include "extract/name_list.h"
#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// What is wrong with a list of supported ops, in the order of its lines.
Findings CheckNameList(const NameList& list, const Registry& registry, const NameTable& table);

}  // namespace opcompat
