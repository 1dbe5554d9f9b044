#pragma once

#include <string>

#include "gate/project_state.h"

namespace opcompat {

// Loads the history at `path` into `state`. If a merge left conflict markers in it, the history
// has the entries of both sides, and only those that both have count as recorded. That lets the
// change which resolves the conflict pass. Any other fault in the files throws.
void LoadHistoryDespiteConflicts(const Sources& sources, const FileTree& tree,
                                 const std::string& path, ProjectState& state);

}  // namespace opcompat
