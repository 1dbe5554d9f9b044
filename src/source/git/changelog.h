#pragma once

#include <string>

#include "history/changelog.h"
#include "source/sources.h"

namespace opcompat {

// Where to find the ops in each commit. The paths are written as they would be on disk.
struct OpsInCommits {
  SourceList paths{};
  // Whether to look in the default locations too, at both ends of the range, so that moving the
  // file is not reported as a change.
  bool may_search = true;
};

// A step for each commit of the range "A..B" that changes a signature, along first parents. A
// commit whose ops cannot be read is skipped, and the next is compared with the last that could be.
// Throws if that leaves nothing to compare.
Changelog ChangelogOfCommits(const std::string& range, const OpsInCommits& ops,
                             const Sources& sources);

}  // namespace opcompat
