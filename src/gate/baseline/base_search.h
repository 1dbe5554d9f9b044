#pragma once

#include "gate/baseline/base_state.h"

namespace opcompat {

// Completes `base` with what the change has moved: its config, its history, its ops, or some of
// them. If that finds neither ops nor a history, the whole base is searched for today's ops. So a
// base that is still empty afterwards is known to have none of them.
void SearchBase(Sources& sources, const ProjectSpec& spec, const Change& change,
                const ProjectState& today, BaseFiles& files, ProjectState& base);

}  // namespace opcompat
