#include "source/overlay_tree.h"

#include <utility>

#include "base/error.h"
#include "base/file.h"

namespace opcompat {

void OverlayTree::Set(const std::string& path, std::optional<std::string> bytes) {
  files_[RealPath(path)] = std::move(bytes);
}

FileTree::Kind OverlayTree::KindOf(const std::string& path) const {
  const std::string key = RealPath(path);
  if (const auto file = files_.find(key); file != files_.end()) {
    return file->second ? Kind::kFile : Kind::kMissing;
  }
  bool has_lost_files = false;
  for (auto file = files_.lower_bound(key + "/");
       file != files_.end() && file->first.starts_with(key + "/"); ++file) {
    if (file->second) return Kind::kFolder;
    has_lost_files = true;
  }
  // As in git, a folder goes with its last file.
  return has_lost_files && List(path).empty() ? Kind::kMissing : Disk().KindOf(path);
}

std::vector<FileTree::Entry> OverlayTree::List(const std::string& folder) const {
  std::map<std::string, Entry> by_path;
  for (const Entry& entry : Disk().List(folder)) by_path.emplace(entry.path, entry);
  const std::string prefix = JoinPath(RealPath(folder), "");
  for (auto file = files_.lower_bound(prefix);
       file != files_.end() && file->first.starts_with(prefix); ++file) {
    const std::string name =
        file->first.substr(prefix.size(), file->first.find('/', prefix.size()) - prefix.size());
    const bool is_direct = prefix.size() + name.size() == file->first.size();
    if (file->second) {
      by_path[JoinPath(folder, name)] = {JoinPath(folder, name),
                                         is_direct ? Kind::kFile : Kind::kFolder};
    } else if (is_direct) {
      by_path.erase(JoinPath(folder, name));
    }
  }
  std::vector<Entry> entries;
  entries.reserve(by_path.size());
  for (auto& [path, entry] : by_path) entries.push_back(std::move(entry));
  return entries;
}

std::vector<std::string> OverlayTree::Read(const std::vector<std::string>& paths) const {
  std::vector<std::string> contents;
  contents.reserve(paths.size());
  for (const std::string& path : paths) {
    const auto file = files_.find(RealPath(path));
    if (file != files_.end() && !file->second)
      throw Error("cannot read {}: the patch deletes it", path);
    contents.push_back(file != files_.end() ? *file->second : ReadFile(path));
  }
  return contents;
}

}  // namespace opcompat
