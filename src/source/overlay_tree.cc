#include "source/overlay_tree.h"

#include <utility>

#include "base/error.h"

namespace opcompat {

void OverlayTree::Set(const std::string& path, std::optional<std::string> bytes) {
  replacements_[below_.Resolve(path)] = {.bytes = std::move(bytes)};
}

void OverlayTree::Mount(const std::string& path, std::shared_ptr<const FileTree> tree) {
  replacements_[path] = {.tree = std::move(tree)};
}

const OverlayTree::Replacement* OverlayTree::ReplacementOf(const std::string& key) const {
  for (std::size_t end = key.size(); end > 0 && end != std::string::npos;
       end = key.rfind('/', end - 1)) {
    const auto found = replacements_.find(key.substr(0, end));
    if (found != replacements_.end()) return &found->second;
  }
  return nullptr;
}

const FileTree* OverlayTree::TreeOf(const std::string& key) const {
  const Replacement* replacement = ReplacementOf(key);
  return replacement == nullptr ? &below_ : replacement->tree.get();
}

std::string OverlayTree::Resolve(const std::string& path) const {
  std::string key = below_.Resolve(path);
  const FileTree* tree = TreeOf(key);
  return tree == nullptr || tree == &below_ ? key : tree->Resolve(key);
}

FileTree::Kind OverlayTree::KindOfKey(const std::string& key) const {
  const auto own = replacements_.find(key);
  if (own != replacements_.end() && own->second.bytes) return Kind::kFile;
  const std::string prefix = JoinPath(key, "");
  bool has_lost_files = false;
  for (auto inner = replacements_.lower_bound(prefix);
       inner != replacements_.end() && inner->first.starts_with(prefix); ++inner) {
    if (inner->second.bytes || inner->second.tree) return Kind::kFolder;
    has_lost_files = true;
  }
  const FileTree* tree = TreeOf(key);
  // As in git, a folder ceases to exist when its last file is deleted.
  if (tree == nullptr || (has_lost_files && List(key).empty())) return Kind::kMissing;
  return tree->KindOf(key);
}

FileTree::Kind OverlayTree::KindOf(const std::string& path) const {
  return KindOfKey(Resolve(path));
}

std::vector<FileTree::Entry> OverlayTree::List(const std::string& folder) const {
  const std::string key = Resolve(folder);
  std::map<std::string, Entry> by_name;
  if (const FileTree* tree = TreeOf(key)) {
    for (const Entry& entry : tree->List(key)) by_name.emplace(FileNameOf(entry.path), entry);
  }
  const std::string prefix = JoinPath(key, "");
  std::string last;
  for (auto inner = replacements_.lower_bound(prefix);
       inner != replacements_.end() && inner->first.starts_with(prefix); ++inner) {
    const std::string child = inner->first.substr(0, inner->first.find('/', prefix.size()));
    if (child == std::exchange(last, child)) continue;
    by_name[child.substr(prefix.size())] = {.kind = KindOfKey(child)};
  }
  std::vector<Entry> entries;
  for (const auto& [name, entry] : by_name) {
    if (entry.kind != Kind::kMissing)
      entries.push_back({JoinPath(folder, name), entry.kind, entry.is_link});
  }
  return entries;
}

std::vector<std::string> OverlayTree::Read(const std::vector<std::string>& paths) const {
  std::vector<std::string> contents(paths.size());
  // A tree reads many files faster in one call.
  std::map<const FileTree*, std::vector<std::size_t>> by_tree;
  std::vector<std::string> keys;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string& key = keys.emplace_back(Resolve(paths[index]));
    if (const FileTree* tree = TreeOf(key)) {
      by_tree[tree].push_back(index);
      continue;
    }
    const auto own = replacements_.find(key);
    if (own == replacements_.end() || !own->second.bytes)
      throw Error("cannot read {}: the change deletes it", paths[index]);
    contents[index] = *own->second.bytes;
  }
  for (const auto& [tree, indexes] : by_tree) {
    std::vector<std::string> some;
    some.reserve(indexes.size());
    for (const std::size_t index : indexes) some.push_back(keys[index]);
    some = tree->Read(some);
    for (std::size_t at = 0; at < indexes.size(); ++at) contents[indexes[at]] = std::move(some[at]);
  }
  return contents;
}

bool OverlayTree::IsUnversioned(const std::string& path) const {
  const std::string key = Resolve(path);
  const FileTree* tree = TreeOf(key);
  return tree != nullptr && tree->IsUnversioned(key);
}

}  // namespace opcompat
