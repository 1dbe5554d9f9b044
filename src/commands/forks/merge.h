#pragma once

#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

struct MergeRequest {
  // What git gives a merge driver: the files BASE, OURS and THEIRS, and perhaps the path that they
  // are versions of. If there are none, the conflicts of the checkout are resolved and staged.
  std::vector<std::string> arguments{};
};

// A file with a collision is left as it was, and the command then fails.
CommandResult RunMerge(Workspace& workspace, const MergeRequest& request);

}  // namespace opcompat
