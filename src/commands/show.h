#pragma once

#include <string>

#include "commands/workspace.h"
#include "history/timeline.h"

namespace opcompat {

// An op's past in the project's history, or in the bundled releases if there is no project.
Timeline RunShow(Workspace& workspace, const std::string& op);

}  // namespace opcompat
