#pragma once

#include <string>
#include <vector>

#include "commands/workspace.h"
#include "history/changelog.h"

namespace opcompat {

// Give either `sources` or `range`.
struct ChangelogRequest {
  // Two or more, oldest first.
  std::vector<std::string> sources{};
  // Commits, as A..B.
  std::string range{};
  // Warn of each commit that could not be read, and not once for a run of them.
  bool is_verbose = false;
};

Changelog RunChangelog(Workspace& workspace, const ChangelogRequest& request);

}  // namespace opcompat
