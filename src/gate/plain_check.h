#pragma once

#include "gate/gate_result.h"
#include "source/sources.h"

namespace opcompat {

// Today's ops against today's history. Throws if either is missing.
GateResult CheckToday(Sources& sources, const ProjectSpec& spec);

}  // namespace opcompat
