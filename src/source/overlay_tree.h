#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "source/file_tree.h"

namespace opcompat {

// Another tree, with some files replaced, added or deleted in memory.
class OverlayTree : public FileTree {
 public:
  // `below` must outlive the overlay.
  explicit OverlayTree(const FileTree& below) : below_(below) {}

  // Sets a file's contents. If `bytes` is nullopt, deletes the file or the whole folder instead.
  void Set(const std::string& path, std::optional<std::string> bytes);
  // Takes a file, or a folder with all that is in it, from `tree` instead. `path` is absolute and
  // has no links in it.
  void Mount(const std::string& path, std::shared_ptr<const FileTree> tree);

  Kind KindOf(const std::string& path) const override;
  std::vector<Entry> List(const std::string& folder) const override;
  std::vector<std::string> Read(const std::vector<std::string>& paths) const override;
  std::string Label(const std::string& path) const override { return below_.Label(path); }
  std::string Resolve(const std::string& path) const override;
  std::optional<std::string> Root() const override { return below_.Root(); }
  bool IsUnversioned(const std::string& path) const override;

 private:
  // If neither member is set, the path is deleted.
  struct Replacement {
    std::optional<std::string> bytes{};
    std::shared_ptr<const FileTree> tree{};
  };

  // The replacement of a resolved path, or else of the nearest folder above it; null if none.
  const Replacement* ReplacementOf(const std::string& key) const;
  // The tree that provides a resolved path; null if the path is in memory or deleted.
  const FileTree* TreeOf(const std::string& key) const;
  Kind KindOfKey(const std::string& key) const;

  const FileTree& below_;
  // Keyed by the path as `below_` resolves it.
  std::map<std::string, Replacement> replacements_;
};

}  // namespace opcompat
