#pragma once

#include <string>
#include <vector>

#include "gate/gate_result.h"
#include "pbtxt/op_list_reader.h"
#include "pbtxt/unified_diff.h"

namespace opcompat {

RuleList HunkRules();

// Whether this part of a patch looks as if it changes ops or a history.
bool IsOpListPatch(const FilePatch& file);

// What a patch proves by its hunks alone. Where they leave a doubt, the result says so.
GateResult CheckHunks(const std::vector<FilePatch>& patch, const std::string& label,
                      const OpListReader& reader);

}  // namespace opcompat
