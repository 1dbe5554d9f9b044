#pragma once

#include <string>

#include "commands/workspace.h"
#include "history/timeline.h"

namespace opcompat {

// Returns an op's changes over the project's history, or over the bundled releases if there is no
// project.
Timeline RunShow(Workspace& workspace, const std::string& op);

}  // namespace opcompat
