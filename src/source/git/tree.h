#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "source/file_tree.h"
#include "source/git/ignored_files.h"
#include "source/git/index.h"
#include "source/git/repository.h"

namespace opcompat {

// The files of one commit or of the index, with no checkout. A submodule's files are those of the
// commit that is recorded for it; one that is not checked out is listed as a link to an empty
// folder. Files in Git LFS are read from its store. For one thread at a time.
class GitTree : public FileTree {
 public:
  // Reports call a file "name:path", or by its path alone if `name` is empty. An empty `commit`
  // stands for a repository that has no commit yet. `root` is for a submodule that has been moved
  // or removed: it is the folder that the submodule had.
  GitTree(SharedRepository repository, std::string commit, std::string name, std::string root = "");
  GitTree(SharedRepository repository, GitIndex index);

  Kind KindOf(const std::string& path) const override;
  std::vector<Entry> List(const std::string& folder) const override;
  std::vector<std::string> Read(const std::vector<std::string>& paths) const override;
  std::string Label(const std::string& path) const override;
  std::string Resolve(const std::string& path) const override;
  std::string ContentId(const std::string& path) const override;
  std::optional<std::string> Root() const override { return root_; }
  bool IsUnversioned(const std::string& path) const override;

 private:
  struct Item {
    GitMode mode = GitMode::kFile;
    // Empty for a folder of the index, which has no object.
    std::string id{};
    // The repository that lists it, which is a submodule's for the items inside one.
    const GitRepository* repository = nullptr;
  };
  // By name.
  using Listing = std::map<std::string, Item, std::less<>>;

  // The methods below take absolute paths whose parent folders are not symbolic links.
  const Item* ItemAt(const std::string& path) const;
  const Listing& ListingOf(const std::string& folder) const;
  Listing ListIndexFolder(const std::string& folder) const;
  Listing ListTreeObject(const std::string& folder, const Item& tree) const;
  std::optional<std::string> LinkTarget(const std::string& path) const;

  std::string Follow(const std::string& path, int& links_left) const;
  [[noreturn]] void RefuseMissingObject(const std::string& path, const Item& item) const;

  // Unlike std::filesystem::absolute, this makes no system call for each of thousands of files.
  std::string Absolute(const std::string& path) const;

  std::string working_folder_ = NormalPath(".");
  SharedRepository repository_;
  std::string root_, commit_, name_;
  GitIndex index_;
  Item top_;
  mutable std::map<std::string, Listing> listings_;
  mutable std::map<std::string, std::string> followed_folders_;
  mutable std::vector<SharedRepository> submodules_;
  mutable IgnoredFiles ignored_;
};

}  // namespace opcompat
