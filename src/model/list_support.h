#pragma once

#include "coverage/name_table.h"
#include "extract/name_list.h"
#include "graph/graph.h"
#include "registry/finding.h"

namespace opcompat {

// Returns a finding for each op that the model can run and that a converter's list does not
// support.
Findings FindOpsNotListed(const Model& model, const NameList& list, const NameTable& table);

}  // namespace opcompat
