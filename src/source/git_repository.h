#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/subprocess.h"

namespace opcompat {

struct GitObject {
  // "blob" or "tree"; anything else means that the name leads to neither.
  std::string type{};
  std::string bytes{};
};

// The two parts of the spelling REV:PATH.
struct RevisionPath {
  std::string revision{}, path{};
};

// Nothing if the spelling has no such colon.
std::optional<RevisionPath> SplitRevision(const std::string& spelling);

// A git repository, read through the git program. A revision that could pass for an option is
// refused before git sees it.
class GitRepository {
 public:
  // The repository that holds `folder`. Throws if there is none.
  explicit GitRepository(std::string folder);

  // The top of the work tree, or a bare repository's own folder.
  const std::string& root() const { return root_; }

  // The id of a commit. If there is none, throws with the command that fetches it.
  std::string ResolveCommit(const std::string& revision) const;

  // The id of the last commit that HEAD and `revision` share. Throws likewise.
  std::string MergeBaseWith(const std::string& revision) const;

  // A path on disk, from the root; "" for the root. Throws if it is outside.
  std::string PathFromRoot(const std::string& path) const;

  bool Holds(const std::string& path) const;

  // The PATH of REV:PATH as a path on disk. As in git, it is from the root unless it starts with
  // "./" or "../".
  std::string PathOnDisk(const std::string& path) const;

  // The output of a git command that must succeed. It runs at the root.
  std::string Run(const std::vector<std::string>& arguments) const;

  // Hands over each object, named by its id or as COMMIT:PATH, as soon as it arrives. Symbolic
  // links are followed. `consume` must not read objects itself.
  void ReadObjects(const std::vector<std::string>& names,
                   const std::function<void(std::size_t, GitObject)>& consume) const;

 private:
  ProcessResult TryRun(std::vector<std::string> arguments) const;
  bool IsShallow() const;
  std::filesystem::path RelativeToRoot(const std::string& path) const;

  std::string root_;
  mutable std::mutex reader_mutex_;
  mutable std::unique_ptr<Subprocess> reader_;
};

}  // namespace opcompat
