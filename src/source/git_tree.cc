#include "source/git_tree.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <utility>

#include "base/error.h"

namespace opcompat {

GitTree::GitTree(std::shared_ptr<const GitRepository> repository, std::string commit,
                 std::string name)
    : repository_(std::move(repository)), commit_(std::move(commit)), name_(std::move(name)) {}

GitTree::Listed GitTree::Locate(const std::string& path) const {
  const auto known = listed_.find(path);
  if (known != listed_.end()) return known->second;
  const std::string from_root = repository_->PathFromRoot(path);
  return {Kind::kMissing, from_root, commit_ + (from_root.empty() ? "^{tree}" : ":" + from_root)};
}

const GitObject& GitTree::ObjectAt(const std::string& path) const {
  if (!objects_.contains(path)) {
    repository_->ReadObjects({Locate(path).object_name}, [&](std::size_t, GitObject object) {
      objects_[path] = std::move(object);
    });
  }
  return objects_.at(path);
}

FileTree::Kind GitTree::KindOf(const std::string& path) const {
  if (!listed_.contains(path) && !repository_->Holds(path)) return Kind::kMissing;
  if (const Kind known = Locate(path).kind; known != Kind::kMissing) return known;
  const std::string& type = ObjectAt(path).type;
  if (type == "symlink") throw Error("{} links to a place outside the repository", Label(path));
  if (type == "blob") return Kind::kFile;
  return type == "tree" ? Kind::kFolder : Kind::kMissing;
}

// A tree object is a run of "MODE NAME", a NUL, and the entry's id in binary.
std::vector<FileTree::Entry> GitTree::List(const std::string& folder) const {
  std::vector<Entry> entries;
  if (KindOf(folder) != Kind::kFolder) return entries;
  const std::string folder_from_root = Locate(folder).path_from_root;
  const std::size_t id_size = commit_.size() / 2;
  for (std::string_view rest = ObjectAt(folder).bytes; !rest.empty();) {
    const std::string_view head = rest.substr(0, rest.find('\0'));
    const std::string_view mode = head.substr(0, head.find(' '));
    const std::string_view name = head.substr(mode.size() + 1);
    const std::string id(rest.substr(head.size() + 1, id_size));
    rest.remove_prefix(head.size() + 1 + id.size());

    constexpr std::string_view kFolderMode = "40000", kLinkMode = "120000",
                               kSubmoduleMode = "160000";
    if (mode == kSubmoduleMode) continue;
    Entry entry{JoinPath(folder, name), mode == kFolderMode ? Kind::kFolder : Kind::kFile,
                mode == kLinkMode};
    if (mode != kLinkMode) {
      listed_[entry.path] = {entry.kind, JoinPath(folder_from_root, name),
                             boost::algorithm::hex(id)};
    } else if (ObjectAt(entry.path).type == "tree") {
      entry.kind = Kind::kFolder;
    }
    entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, {}, &Entry::path);
  return entries;
}

std::vector<std::string> GitTree::Read(const std::vector<std::string>& paths) const {
  std::vector<std::string> contents(paths.size());
  const auto keep = [&](std::size_t index, GitObject object) {
    if (object.type != "blob") throw Error("cannot read {}: no such file", Label(paths[index]));
    contents[index] = std::move(object.bytes);
  };
  std::vector<std::string> names;
  std::vector<std::size_t> indexes;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (auto fetched = objects_.extract(paths[index])) {
      keep(index, std::move(fetched.mapped()));
    } else {
      names.push_back(Locate(paths[index]).object_name);
      indexes.push_back(index);
    }
  }
  repository_->ReadObjects(
      names, [&](std::size_t at, GitObject object) { keep(indexes[at], std::move(object)); });
  return contents;
}

std::string GitTree::Label(const std::string& path) const {
  return name_ + ":" + Locate(path).path_from_root;
}

}  // namespace opcompat
