#pragma once

#include <string>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

// Each is a source, a revision or the top folder of a tree. `upstream` may be empty.
struct ForkRequest {
  std::string fork{}, base{}, upstream{};
};

// Says what a fork changed, and what becomes of that on a newer upstream.
CommandResult RunFork(Workspace& workspace, const ForkRequest& request);

}  // namespace opcompat
