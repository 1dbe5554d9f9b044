#pragma once

#include "gate/gate_result.h"
#include "source/sources.h"

namespace opcompat {

// Today's ops, which must exist, and the history if it does.
ProjectState LoadToday(Sources& sources, const ProjectPaths& paths);

// Today's ops against today's history. Throws if there is none.
GateResult CheckToday(Sources& sources, const ProjectPaths& paths);

// "1563 ops in ops.pbtxt" and "3316 entries in history.pbtxt".
std::string Describe(const Registry& registry);
std::string Describe(const History& history);

}  // namespace opcompat
