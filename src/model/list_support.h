#pragma once

#include "coverage/name_table.h"
#include "extract/name_list.h"
#include "model/model.h"
#include "registry/finding.h"

namespace opcompat {

// A finding for each op that the model can run and that no entry of a converter's list stands for.
Findings FindOpsNotListed(const Model& model, const NameList& list, const NameTable& table);

}  // namespace opcompat
