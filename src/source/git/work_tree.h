#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "source/file_tree.h"
#include "source/git/ignored_files.h"
#include "source/git/index.h"
#include "source/overlay_tree.h"

namespace opcompat {

// The files on disk in a checkout, completed from git: what a sparse checkout leaves out comes from
// the index, and a Git LFS pointer is replaced by its file. Git is run only when one of these comes
// up, or for a question that only git can answer. For one thread at a time.
class WorkTree : public FileTree {
 public:
  // `root` is the top of the checkout, with no links in its path.
  explicit WorkTree(std::string root, SharedRepository repository = nullptr);

  Kind KindOf(const std::string& path) const override { return files().KindOf(path); }
  std::vector<Entry> List(const std::string& folder) const override { return files().List(folder); }
  std::vector<std::string> Read(const std::vector<std::string>& paths) const override;
  void ReadEach(const std::vector<std::string>& paths, const FileConsumer& consume) const override;
  std::string Label(const std::string& path) const override { return Disk().Label(path); }
  std::string Resolve(const std::string& path) const override { return files().Resolve(path); }
  std::optional<std::string> Root() const override { return root_; }
  bool IsUnversioned(const std::string& path) const override;

  const SharedRepository& repository() const;

  // Whether the file is in the index. A submodule counts with all that is inside it.
  bool IsInIndex(const std::string& path) const;
  // Whether a sparse checkout leaves out this file, or any file below this folder.
  bool LeavesOut(const std::string& path) const;

 private:
  const FileTree& files() const { return completed_ ? *completed_ : Disk(); }
  const GitIndex& index() const;

  std::string root_;
  // Set only for a sparse checkout: the disk plus the files that the checkout leaves out, and the
  // paths of those files.
  std::optional<OverlayTree> completed_;
  std::vector<std::string> left_out_;
  mutable SharedRepository repository_;
  mutable std::optional<GitIndex> index_;
  mutable IgnoredFiles ignored_;
};

// The work tree of the checkout that holds `path`, or just the disk if there is none.
std::shared_ptr<const FileTree> FilesAround(const std::string& path);

}  // namespace opcompat
