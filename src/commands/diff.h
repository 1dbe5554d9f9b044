#pragma once

#include <string>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

// Two sources as the user writes them; see Sources.
struct DiffRequest {
  std::string before{}, after{};
};

// Classifies every change between two registries.
CommandResult RunDiff(Workspace& workspace, const DiffRequest& request);

}  // namespace opcompat
