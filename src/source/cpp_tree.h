#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "extract/source_tree.h"
#include "source/cpp_options.h"
#include "source/file_tree.h"

namespace opcompat {

// Adapts a FileTree for the C++ reader. A header that the tree lacks is read from the disk if git
// ignores it, if it is outside the repository, or if the tree lacks its whole include folder. That
// is how a revision finds generated headers and those of an installed TensorFlow.
class CppTree final : public SourceTree {
 public:
  // Messages name the files below `source` with `source` as the prefix. Each file that is looked
  // for or found is recorded in `reading`.
  CppTree(const FileTree& tree, const std::string& source, const CppOptions& options,
          CppReading& reading);

  // The source, or the folder that holds it if it is a file, with no links in it.
  const Path& folder() const { return real_folder_; }
  // The options' include folders, with no links in them.
  const std::vector<Path>& include_folders() const { return include_folders_; }
  // Makes `path` relative to the top of the source's repository, or to the folder above the source
  // if there is no repository.
  std::string FromRoot(const Path& path) const { return path.lexically_relative(root_); }

  std::optional<Path> Locate(const Path& path) const override;
  std::string Read(const Path& path) const override;
  std::string ContentId(const Path& path) const override;
  bool IsRoot(const Path& folder) const override;
  std::string Display(const Path& path) const override;

 private:
  std::optional<Path> Find(const Path& path) const;
  bool MayComeFromDisk(const std::string& path) const;

  const FileTree& tree_;
  bool versioned_only_;
  CppReading& reading_;
  Path spelt_folder_, real_folder_, root_;
  std::vector<Path> include_folders_, absent_folders_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::optional<Path>> located_;
};

}  // namespace opcompat
