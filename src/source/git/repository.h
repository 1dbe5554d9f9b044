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
  // "blob" or "tree". Any other value means that the name is not that of a file or a folder.
  std::string type{};
  std::string bytes{};
};

// The two parts of the spelling REV:PATH.
struct RevisionPath {
  std::string revision{}, path{};
};

// Splits REV:PATH at its colon. Returns nullopt if there is no colon outside braces.
std::optional<RevisionPath> SplitRevision(const std::string& spelling);

// The nearest folder at or above `path` that has a `.git`. Git itself would also stop at a folder
// that is laid out like a bare repository, and a pull request can commit one of those.
std::optional<std::string> FindWorkTree(const std::string& path);

// A git repository, read through the git program. A revision that git could mistake for an option
// is refused before git sees it.
class GitRepository {
 public:
  enum class Kind {
    // The repository that holds the folder. The constructor throws if there is none.
    kProject,
    // The folder is the top of a submodule's checkout, with no links in its path.
    kSubmodule,
    // The folder is one that git keeps for a submodule in `.git/modules`.
    kStoredSubmodule,
  };

  explicit GitRepository(std::string folder, Kind kind = Kind::kProject);

  // The top of the work tree, or a bare repository's own folder.
  const std::string& root() const { return root_; }

  // The id of a commit, if the repository has it.
  std::optional<std::string> FindCommit(const std::string& revision) const;
  // The same, but throws with the command that fetches it.
  std::string ResolveCommit(const std::string& revision) const;

  // Returns the merge bases of `revision` and a merge of `others`. There are several after two
  // branches have merged each other.
  std::vector<std::string> FindMergeBases(const std::string& revision,
                                          const std::vector<std::string>& others) const;
  // The same, but throws if there is none.
  std::vector<std::string> MergeBases(const std::string& revision,
                                      const std::vector<std::string>& others) const;

  // The commits that an unfinished merge is bringing into HEAD.
  std::vector<std::string> MergeHeads() const;

  // Where git keeps a file of its own, such as "MERGE_HEAD".
  std::string GitPath(const std::string& name) const;

  // Makes a path on disk relative to the root; "" for the root. Throws if the path is outside.
  std::string PathFromRoot(const std::string& path) const;

  bool Holds(const std::string& path) const;

  // The PATH of REV:PATH as a path on disk. As in git, it is from the root unless it starts with
  // "./" or "../".
  std::string PathOnDisk(const std::string& path) const;

  // The output of a git command that must succeed. It runs at the root.
  std::string Run(const std::vector<std::string>& arguments, std::string_view input = {}) const;

  // The same for a command that prints paths with -z. They are made absolute.
  std::vector<std::string> ListPaths(const std::vector<std::string>& arguments) const;
  ProcessResult TryRun(const std::vector<std::string>& arguments) const;

  // Calls `consume` with each object as soon as git sends it. A name is an object id or
  // COMMIT:PATH. Symbolic links are followed. `consume` must not read objects itself.
  void ReadObjects(const std::vector<std::string>& names,
                   const std::function<void(std::size_t, GitObject)>& consume) const;

 private:
  Invocation Invoke(const std::vector<std::string>& arguments) const;
  bool IsShallow() const;
  std::filesystem::path RelativeToRoot(const std::string& path) const;

  std::string root_;
  Kind kind_;
  mutable std::mutex reader_mutex_;
  mutable std::unique_ptr<Subprocess> reader_;
};

using SharedRepository = std::shared_ptr<const GitRepository>;

}  // namespace opcompat
