#pragma once

#include <utility>
#include <vector>

#include "registry/finding.h"
#include "verify/mode.h"

namespace opcompat {

// Joins the findings of runs in one or more modes. A finding that several modes have in every
// detail is kept once. Each finding about a run gets its modes as a detail and in its replay
// command, and in its message too unless the only run was a plain one.
Findings JoinFindingsOfModes(std::vector<std::pair<Mode, Findings>> runs);

}  // namespace opcompat
