#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "source/file_tree.h"
#include "source/git_repository.h"

namespace opcompat {

// The files of one commit, with no checkout. Those of a submodule come from its repository in the
// work tree; one that has none there is listed as a link. For one thread at a time.
class GitTree : public FileTree {
 public:
  // `name` is what reports call the commit.
  GitTree(std::shared_ptr<const GitRepository> repository, std::string commit, std::string name);

  const GitRepository& repository() const { return *repository_; }
  const std::string& commit() const { return commit_; }

  Kind KindOf(const std::string& path) const override;
  std::vector<Entry> List(const std::string& folder) const override;
  std::vector<std::string> Read(const std::vector<std::string>& paths) const override;
  std::string Label(const std::string& path) const override;

 private:
  // What a listing told of a path, which spares git a walk from the root.
  struct Listed {
    Kind kind = Kind::kMissing;
    std::string path_from_root{};
    std::string object_name{};
  };

  // The tree of the checked-out submodule that `path` is, or is in, at this commit; or null.
  const GitTree* SubmoduleOf(const std::string& path) const;
  std::unique_ptr<GitTree> OpenSubmodule(const std::string& path_from_root) const;

  Listed Locate(const std::string& path) const;
  const GitObject& ObjectAt(const std::string& path) const;

  std::shared_ptr<const GitRepository> repository_;
  std::string commit_, name_;
  mutable std::map<std::string, Listed> listed_;
  mutable std::map<std::string, GitObject> objects_;
  // By path from the root. Null for a folder that is none.
  mutable std::map<std::string, std::unique_ptr<GitTree>> submodules_;
};

}  // namespace opcompat
