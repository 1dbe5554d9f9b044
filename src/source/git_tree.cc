#include "source/git_tree.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {

GitTree::GitTree(std::shared_ptr<const GitRepository> repository, std::string commit,
                 std::string name)
    : repository_(std::move(repository)), commit_(std::move(commit)), name_(std::move(name)) {}

std::unique_ptr<GitTree> GitTree::OpenSubmodule(const std::string& path_from_root) const {
  const std::string folder = JoinPath(repository_->root(), path_from_root);
  if (!Disk().Has(JoinPath(folder, ".git"))) return nullptr;
  constexpr std::string_view kGitLink = "160000 commit ";
  const std::string entry = repository_->Run({"ls-tree", commit_, "--", path_from_root});
  if (!entry.starts_with(kGitLink)) return nullptr;
  const auto inner = std::make_shared<const GitRepository>(folder);
  const std::string commit = entry.substr(kGitLink.size(), commit_.size());
  auto tree = std::make_unique<GitTree>(inner, commit, name_);
  if (tree->ObjectAt(folder).type != "tree") {
    throw Error(
        "the submodule {} lacks the commit that {} has it at; run: git -C {} fetch origin {}",
        path_from_root, name_, ShellQuote(folder), commit);
  }
  return tree;
}

const GitTree* GitTree::SubmoduleOf(const std::string& path) const {
  if (listed_.contains(path) || !repository_->Holds(path)) return nullptr;
  std::filesystem::path folder;
  for (const auto& part : std::filesystem::path(repository_->PathFromRoot(path))) {
    folder /= part;
    if (!submodules_.contains(folder)) submodules_[folder] = OpenSubmodule(folder);
    if (submodules_[folder] != nullptr) return submodules_[folder].get();
  }
  return nullptr;
}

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
  if (const GitTree* submodule = SubmoduleOf(path)) return submodule->KindOf(path);
  if (!listed_.contains(path) && !repository_->Holds(path)) return Kind::kMissing;
  if (const Kind known = Locate(path).kind; known != Kind::kMissing) return known;
  const std::string& type = ObjectAt(path).type;
  if (type == "symlink") throw Error("{} links to a place outside the repository", Label(path));
  if (type == "blob") return Kind::kFile;
  return type == "tree" ? Kind::kFolder : Kind::kMissing;
}

// A tree object is a run of "MODE NAME", a NUL, and the entry's id in binary.
std::vector<FileTree::Entry> GitTree::List(const std::string& folder) const {
  if (const GitTree* submodule = SubmoduleOf(folder)) return submodule->List(folder);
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
    if (mode == kSubmoduleMode) {
      const std::string path = JoinPath(folder, name);
      entries.push_back({path, Kind::kFolder, !Disk().Has(JoinPath(path, ".git"))});
      continue;
    }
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
    if (const GitTree* submodule = SubmoduleOf(paths[index])) {
      contents[index] = std::move(submodule->Read({paths[index]}).front());
    } else if (auto fetched = objects_.extract(paths[index])) {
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
