#pragma once

#include <string>
#include <vector>

#include "history/changelog.h"
#include "source/git/repository.h"

namespace opcompat {

// The range A..B as git defines it: the commits that are reachable from B and not from A.
struct CommitRange {
  // An omitted side means HEAD. Throws unless `spelling` is a range of known commits.
  CommitRange(const GitRepository& repository, const std::string& spelling);

  // As the user spelt them.
  std::string from, to;
  std::string from_id, to_id;
};

struct Commit {
  std::string id{};
  // The first parent, or "" if there is none.
  std::string parent_id{};
  CommitSummary summary{};
};

// The commits of the range along first parents, oldest first. With `paths`, which are from the
// root, only those that change one of them.
std::vector<Commit> ListCommits(const GitRepository& repository, const CommitRange& range,
                                const std::vector<std::string>& paths);

// Returns the details of the commit `id`.
Commit DescribeCommit(const GitRepository& repository, const std::string& id);

}  // namespace opcompat
