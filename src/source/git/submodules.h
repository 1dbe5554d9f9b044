#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "source/git/repository.h"

namespace opcompat {

// Opens a repository that has `commit`, for the submodule of `parent` that is or once was at
// `path`. Returns null if the submodule is not checked out, or if it was removed and nothing on
// disk has the commit. Throws if it is checked out and lacks the commit.
SharedRepository OpenSubmodule(const GitRepository& parent, const std::string& path,
                               const std::string& commit);

// A submodule whose files cannot be read at the commit that one side of a change records.
struct UnseenSubmodule {
  std::string path{};
  // The commits that the two sides record; "" on a side that has no such submodule.
  std::string before{}, after{};
  // What is wrong and the command that fixes it, as a sentence without its full stop.
  std::string problem{};
};

// One side of a change in a repository.
struct GitSide {
  enum class Kind { kCommit, kIndex, kWorkTree };

  Kind kind = Kind::kCommit;
  // "" stands for a repository that has no commit yet.
  std::string commit{};
};

// Returns the submodules, at any depth, whose files cannot be read. It examines only those for
// whose absolute path `matters` returns true.
std::vector<UnseenSubmodule> FindUnseenSubmodules(
    const GitRepository& repository, const std::string& before, const GitSide& after,
    const std::function<bool(const std::string&)>& matters);

}  // namespace opcompat
