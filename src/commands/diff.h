#pragma once

#include <string>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

// Source spellings.
struct DiffRequest {
  std::string before{}, after{};
};

// Classifies every change between two registries.
CommandResult RunDiff(Workspace& workspace, const DiffRequest& request);

}  // namespace opcompat
