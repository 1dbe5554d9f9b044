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
  // If true, each unreadable commit gets its own warning. Otherwise consecutive ones share one.
  bool is_verbose = false;
};

Changelog RunChangelog(Workspace& workspace, const ChangelogRequest& request);

}  // namespace opcompat
