#pragma once

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

// Writes a starting config, and a history if there is none. Throws if the config exists.
CommandResult RunInit(Workspace& workspace);

}  // namespace opcompat
