#pragma once

#include "gate/gate_result.h"
#include "gate/sides.h"

namespace opcompat {

// A change can point the config at a copy that nothing builds from, and break the original. This
// notes that the ops have moved, and adds the breaks in each source that is no longer checked.
// It does the same for a change of the settings with which C++ is read.
void JudgeFormerOps(const Sources& sources, const ProposedChange& change, const Sides& sides,
                    GateResult& result);

}  // namespace opcompat
