#pragma once

#include <string>
#include <vector>

#include "history/changelog.h"
#include "source/git/repository.h"

namespace opcompat {

// A..B, as git has it: the commits that lead to B and not to A.
struct CommitRange {
  // A side that is left out is HEAD. Throws if `spelling` is no range of known commits.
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

// Any one commit.
Commit DescribeCommit(const GitRepository& repository, const std::string& id);

}  // namespace opcompat
