#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "source/git/repository.h"

namespace opcompat {

enum class GitMode { kFile, kFolder, kLink, kSubmodule };

// Parses the octal mode that git gives each entry of a tree or of the index.
GitMode ParseGitMode(std::string_view digits);

struct IndexEntry {
  // From the top of the repository.
  std::string path{};
  // The id of the file's blob, or of the submodule's commit.
  std::string id{};
  GitMode mode = GitMode::kFile;
  // A sparse checkout leaves it out of the work tree.
  bool is_skipped = false;
  // In a conflict that is not resolved yet: 1 for the base, 2 for ours and 3 for theirs. Else 0.
  int stage = 0;
};

// What is staged for the next commit, sorted by path.
using GitIndex = std::vector<IndexEntry>;

// In a commit hook, this is the index that git is about to commit.
GitIndex ReadIndex(const GitRepository& repository);

// The first entry whose path is not less than `path`.
GitIndex::const_iterator LowerBound(const GitIndex& index, const std::string& path);

}  // namespace opcompat
