#pragma once

#include <map>
#include <set>
#include <string>

#include "source/git/repository.h"

namespace opcompat {

// The files on disk that git ignores, in a repository and in its submodules. Git is run once for
// each repository, on first use. For one thread at a time.
class IgnoredFiles {
 public:
  // `path` is absolute, has no links in it, and is within the repository.
  bool Has(const GitRepository& repository, const std::string& path);

 private:
  // The ignored files and wholly ignored folders of each repository, by its root.
  std::map<std::string, std::set<std::string>> by_root_;
};

}  // namespace opcompat
