#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "extract/source_tree.h"
#include "source/file_tree.h"

namespace opcompat {

// A FileTree as the reader of C++ sees it. A revision covers its repository; what is outside that,
// and include folders that the revision lacks (such as an installed TensorFlow's), are on disk.
class CppTree final : public SourceTree {
 public:
  // Files below `source` are named by way of that spelling.
  CppTree(const FileTree& tree, const std::string& source,
          const std::vector<Path>& include_folders);

  // A path from the top of the source's repository; with none, from the folder above the source.
  std::string FromRoot(const Path& path) const { return path.lexically_relative(root_); }

  std::optional<Path> Locate(const Path& path) const override;
  std::string Read(const Path& path) const override;
  bool IsRoot(const Path& folder) const override;
  std::string Display(const Path& path) const override;

 private:
  bool IsOnDisk(const Path& path) const;

  const FileTree& tree_;
  Path spelt_folder_, real_folder_, root_;
  std::optional<Path> repository_;
  std::vector<Path> disk_folders_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, bool> is_file_;
};

}  // namespace opcompat
