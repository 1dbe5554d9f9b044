#pragma once

#include <map>
#include <string>
#include <vector>

#include "compat/three_way/merge_lists.h"
#include "source/git/repository.h"

namespace opcompat {

// The regular files that a merge, a rebase, a cherry-pick or the like has left in conflict, by
// their absolute paths. Each has the ids of its blobs, with "" for a version that lacks the file.
std::map<std::string, Versions<std::string>> ListUnmergedFiles(const GitRepository& repository);

// The bytes of those blobs, or of the files that Git LFS keeps for them.
Versions<std::string> ReadUnmergedFile(const GitRepository& repository, const std::string& path,
                                       const Versions<std::string>& ids);

// The texts with conflict markers that git may have written for these versions of a file. Its
// strategies match lines differently, so there can be two.
std::vector<std::string> ConflictedTextsOf(const GitRepository& repository, const std::string& path,
                                           const Versions<std::string>& bytes);

}  // namespace opcompat
