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

// A FileTree as the reader of C++ sees it. Where the tree lacks a header, the disk stands in if git
// keeps no versions of that header, or if the tree lacks its whole include folder. That is how a
// revision finds generated headers and those of an installed TensorFlow.
class CppTree final : public SourceTree {
 public:
  // Files below `source` are named by way of that spelling. Each file that is looked for or found
  // is recorded in `reading`.
  CppTree(const FileTree& tree, const std::string& source, const CppOptions& options,
          CppReading& reading);

  // The options' include folders, with no links in them.
  const std::vector<Path>& include_folders() const { return include_folders_; }
  // A path from the top of the source's repository; with none, from the folder above the source.
  std::string FromRoot(const Path& path) const { return path.lexically_relative(root_); }

  std::optional<Path> Locate(const Path& path) const override;
  std::string Read(const Path& path) const override;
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
