#pragma once

#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

struct UpdateRequest {
  // Write nothing, and fail if the history is behind.
  bool is_dry_run = false;
  // Names or globs of the ops that may break.
  std::vector<std::string> accepted{};
};

// Appends new and changed ops to the history. Writes nothing if an op has a breaking change that
// `accepted` does not cover.
CommandResult RunUpdate(Workspace& workspace, const UpdateRequest& request);

}  // namespace opcompat
