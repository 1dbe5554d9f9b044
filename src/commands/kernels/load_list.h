#pragma once

#include <string>

#include "commands/workspace.h"
#include "coverage/supported_ops.h"

namespace opcompat {

// A converter's list, with the values of --list-version and --list-column, which may be empty.
struct ListRequest {
  std::string path{}, version{}, column{};
};

// The path may be in a git revision. The config's [coverage.names] apply.
SupportedOps LoadSupportedOps(Workspace& workspace, const ListRequest& request);

}  // namespace opcompat
