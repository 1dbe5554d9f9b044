#pragma once

#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

struct InitRequest {
  // The past releases that the history starts from, as revisions or sources.
  std::vector<std::string> releases{};
};

// Writes a starting config, and a history if there is none. Throws if the config exists.
CommandResult RunInit(Workspace& workspace, const InitRequest& request);

}  // namespace opcompat
