#pragma once

#include <string>
#include <vector>

#include "gate/gate_result.h"
#include "pbtxt/op_list_reader.h"
#include "pbtxt/patch/unified_diff.h"

namespace opcompat {

RuleList HunkRules();

// Whether this part of a patch looks as if it changes ops or a history.
bool IsOpListPatch(const FilePatch& file);

// Judges a patch by its hunks alone. If they are not enough for a verdict, the result's `doubt`
// says why.
GateResult CheckHunks(const std::vector<FilePatch>& patch, const std::string& label,
                      const OpListReader& reader);

}  // namespace opcompat
