#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "source/file_tree.h"
#include "source/git_repository.h"

namespace opcompat {

// The files of one commit, with no checkout. For one thread at a time.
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

  Listed Locate(const std::string& path) const;
  const GitObject& ObjectAt(const std::string& path) const;

  std::shared_ptr<const GitRepository> repository_;
  std::string commit_, name_;
  mutable std::map<std::string, Listed> listed_;
  mutable std::map<std::string, GitObject> objects_;
};

}  // namespace opcompat
