#pragma once

#include <optional>
#include <string>

#include "history/changelog.h"
#include "source/sources.h"

namespace opcompat {

// Where the ops are in the commits, spelt as on disk.
struct OpsInCommits {
  std::optional<std::string> path{};
  // Also look in the usual places at both ends of the range, so that a move is no change.
  bool may_search = true;
};

// A step for each commit of the range "A..B" that changes a signature, along first parents. A
// commit whose ops cannot be read is skipped, and the next is compared with the last that could be.
// Throws if that leaves nothing to compare.
Changelog ChangelogOfCommits(const std::string& range, const OpsInCommits& ops,
                             const Sources& sources);

}  // namespace opcompat
