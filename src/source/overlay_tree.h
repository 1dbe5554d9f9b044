#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "source/file_tree.h"

namespace opcompat {

// The files on disk, with some replaced, added or deleted in memory.
class OverlayTree : public FileTree {
 public:
  // Nothing, to delete the file.
  void Set(const std::string& path, std::optional<std::string> bytes);

  Kind KindOf(const std::string& path) const override;
  std::vector<Entry> List(const std::string& folder) const override;
  std::vector<std::string> Read(const std::vector<std::string>& paths) const override;
  std::string Label(const std::string& path) const override { return Disk().Label(path); }

 private:
  // By RealPath.
  std::map<std::string, std::optional<std::string>> files_;
};

}  // namespace opcompat
