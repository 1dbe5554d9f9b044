#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "source/git/repository.h"

namespace opcompat {

// The repository that has `commit` of the submodule of `parent` that is, or once was, at `path`.
// Null if the submodule is not checked out, or is gone and nothing on disk has the commit. Throws
// if it is checked out and lacks the commit.
SharedRepository OpenSubmodule(const GitRepository& parent, const std::string& path,
                               const std::string& commit);

// A submodule whose files cannot be seen as one side of a change has them.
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

// Looks at the submodules, at any depth, for whose absolute path `matters` is true.
std::vector<UnseenSubmodule> FindUnseenSubmodules(
    const GitRepository& repository, const std::string& before, const GitSide& after,
    const std::function<bool(const std::string&)>& matters);

}  // namespace opcompat
