#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "source/file_tree.h"

namespace opcompat {

// A commit or the index as a build in this checkout would see it. Files that git ignores, and files
// outside the repository, are read from the disk.
class WithUnversionedFiles : public FileTree {
 public:
  explicit WithUnversionedFiles(std::shared_ptr<const FileTree> tree) : tree_(std::move(tree)) {}

  Kind KindOf(const std::string& path) const override { return TreeOf(path).KindOf(path); }
  std::vector<Entry> List(const std::string& folder) const override;
  std::vector<std::string> Read(const std::vector<std::string>& paths) const override;
  std::string Label(const std::string& path) const override { return tree_->Label(path); }
  std::string Resolve(const std::string& path) const override;
  std::optional<std::string> Root() const override { return tree_->Root(); }
  bool IsUnversioned(const std::string& path) const override;

 private:
  const FileTree& TreeOf(const std::string& path) const;

  std::shared_ptr<const FileTree> tree_;
};

}  // namespace opcompat
