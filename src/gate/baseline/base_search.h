#pragma once

#include "gate/baseline/base_state.h"

namespace opcompat {

// Fills in the parts of `base` that the change has moved: its config, its history, or some or all
// of its ops. If that finds neither ops nor a history, the whole base is searched for today's ops.
// So if `base` is still empty afterwards, it had none of today's ops.
void SearchBase(Sources& sources, const ProjectSpec& spec, const ProposedChange& change,
                const ProjectState& today, BaseFiles& files, ProjectState& base);

}  // namespace opcompat
