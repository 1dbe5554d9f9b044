#include "source/git/tree.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <filesystem>
#include <utility>

#include "base/file.h"
#include "source/git/lfs.h"
#include "source/git/submodules.h"

namespace opcompat {
namespace {

// The folder and the last part of an absolute path other than "/".
std::pair<std::string, std::string> SplitLastPart(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return {path.substr(0, std::max<std::size_t>(slash, 1)), path.substr(slash + 1)};
}

GitObject ReadObject(const GitRepository& repository, const std::string& name) {
  GitObject read;
  repository.ReadObjects({name}, [&](std::size_t, GitObject object) { read = std::move(object); });
  return read;
}

}  // namespace

GitTree::GitTree(SharedRepository repository, std::string commit, std::string name,
                 std::string root)
    : repository_(std::move(repository)),
      root_(root.empty() ? std::string(repository_->root()) : std::move(root)),
      commit_(std::move(commit)),
      name_(std::move(name)),
      top_{GitMode::kFolder, commit_, repository_.get()} {}

GitTree::GitTree(SharedRepository repository, GitIndex index)
    : GitTree(std::move(repository), "", "") {
  index_ = std::move(index);
}

void GitTree::RefuseMissingObject(const std::string& path, const Item& item) const {
  throw MissingGitData(
      "cannot read {}: its object {} is missing from git's store; check the repository with 'git "
      "fsck', or clone it again",
      Label(path), item.id);
}

const GitTree::Item* GitTree::ItemAt(const std::string& path) const {
  if (path == root_) return &top_;
  if (!IsWithin(path, root_)) return nullptr;
  const auto [folder, name] = SplitLastPart(path);
  const Listing& listing = ListingOf(folder);
  const auto found = listing.find(name);
  return found == listing.end() ? nullptr : &found->second;
}

const GitTree::Listing& GitTree::ListingOf(const std::string& folder) const {
  if (const auto known = listings_.find(folder); known != listings_.end()) return known->second;
  const Item* item = ItemAt(folder);
  Listing listing;
  if (item != nullptr && item->mode == GitMode::kFolder) {
    listing = item->id.empty() ? ListIndexFolder(folder) : ListTreeObject(folder, *item);
  } else if (item != nullptr && item->mode == GitMode::kSubmodule) {
    if (SharedRepository inner = OpenSubmodule(*item->repository, folder, item->id)) {
      listing = ListTreeObject(folder, {GitMode::kFolder, item->id, inner.get()});
      submodules_.push_back(std::move(inner));
    }
  }
  return listings_[folder] = std::move(listing);
}

GitTree::Listing GitTree::ListIndexFolder(const std::string& folder) const {
  const std::string prefix = JoinPath(folder, "").substr(JoinPath(root_, "").size());
  Listing listing;
  for (auto entry = LowerBound(index_, prefix);
       entry != index_.end() && entry->path.starts_with(prefix); ++entry) {
    const std::size_t slash = entry->path.find('/', prefix.size());
    listing.try_emplace(entry->path.substr(prefix.size(), slash - prefix.size()),
                        slash == std::string::npos ? Item{entry->mode, entry->id, top_.repository}
                                                   : Item{GitMode::kFolder, "", top_.repository});
  }
  return listing;
}

// A tree object is a run of "MODE NAME", a NUL, and the entry's id in binary.
GitTree::Listing GitTree::ListTreeObject(const std::string& folder, const Item& tree) const {
  const GitObject object = ReadObject(*tree.repository, tree.id + "^{tree}");
  if (object.type != "tree") RefuseMissingObject(folder, tree);
  Listing listing;
  for (std::string_view rest = object.bytes; !rest.empty();) {
    const std::string_view head = rest.substr(0, rest.find('\0'));
    const std::string_view mode = head.substr(0, head.find(' '));
    const std::string id(rest.substr(head.size() + 1, tree.id.size() / 2));
    listing.emplace(head.substr(mode.size() + 1),
                    Item{ParseGitMode(mode), boost::algorithm::hex_lower(id), tree.repository});
    rest.remove_prefix(head.size() + 1 + id.size());
  }
  return listing;
}

// Links outside the repository are read from the disk. The path to the repository may go through
// one, and a link inside the repository may point to one.
std::optional<std::string> GitTree::LinkTarget(const std::string& path) const {
  if (!IsWithin(path, root_)) {
    std::error_code is_no_link;
    std::string target = std::filesystem::read_symlink(path, is_no_link);
    return is_no_link ? std::nullopt : std::optional(std::move(target));
  }
  const Item* item = ItemAt(path);
  if (item == nullptr || item->mode != GitMode::kLink) return std::nullopt;
  GitObject link = ReadObject(*item->repository, item->id);
  if (link.type != "blob") RefuseMissingObject(path, *item);
  return std::move(link.bytes);
}

std::string GitTree::Follow(const std::string& path, int& links_left) const {
  if (path == "/") return path;
  const auto [spelt_folder, name] = SplitLastPart(path);
  if (!followed_folders_.contains(spelt_folder))
    followed_folders_.emplace(spelt_folder, Follow(spelt_folder, links_left));
  std::string folder = followed_folders_.at(spelt_folder);
  if (name.empty() || name == ".") return folder;
  if (name == "..") return SplitLastPart(folder).first;
  std::string here = JoinPath(folder, name);
  const std::optional<std::string> target = links_left > 0 ? LinkTarget(here) : std::nullopt;
  if (!target) return here;
  --links_left;
  return Follow(target->starts_with('/') ? *target : JoinPath(folder, *target), links_left);
}

std::string GitTree::Absolute(const std::string& path) const {
  return path.starts_with('/') ? path : JoinPath(working_folder_, path);
}

std::string GitTree::Resolve(const std::string& path) const {
  int links_left = kMaxLinksInPath;
  return Follow(Absolute(path), links_left);
}

FileTree::Kind GitTree::KindOf(const std::string& path) const {
  const Item* item = ItemAt(Resolve(path));
  // A link that is still one after Resolve is part of a loop.
  if (item == nullptr || item->mode == GitMode::kLink) return Kind::kMissing;
  return item->mode == GitMode::kFile ? Kind::kFile : Kind::kFolder;
}

std::vector<FileTree::Entry> GitTree::List(const std::string& folder) const {
  std::vector<Entry> entries;
  const std::string real_folder = Resolve(folder);
  for (const auto& [name, item] : ListingOf(real_folder)) {
    Entry entry{JoinPath(folder, name), item.mode == GitMode::kFile ? Kind::kFile : Kind::kFolder};
    if (item.mode == GitMode::kLink) {
      entry.is_link = true;
      if (KindOf(entry.path) != Kind::kFolder) entry.kind = Kind::kFile;
    } else if (item.mode == GitMode::kSubmodule) {
      // A submodule that is checked out is opened only when its files are listed, since it may be
      // excluded.
      const std::string path = JoinPath(real_folder, name);
      entry.is_link = !Disk().Has(JoinPath(path, ".git")) && ListingOf(path).empty();
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

std::vector<std::string> GitTree::Read(const std::vector<std::string>& paths) const {
  std::vector<const Item*> items;
  std::map<const GitRepository*, std::vector<std::size_t>> by_repository;
  for (const std::string& path : paths) {
    const Item* item = items.emplace_back(ItemAt(Resolve(path)));
    if (item == nullptr || item->mode != GitMode::kFile)
      throw Error("cannot read {}: no such file", Label(path));
    by_repository[item->repository].push_back(items.size() - 1);
  }
  std::vector<GitObject> objects(paths.size());
  std::vector<std::string> contents(paths.size());
  for (const auto& group : by_repository) {
    const std::vector<std::size_t>& indexes = group.second;
    std::vector<std::string> ids;
    ids.reserve(indexes.size());
    for (const std::size_t index : indexes) ids.push_back(items[index]->id);
    group.first->ReadObjects(
        ids, [&](std::size_t at, GitObject object) { objects[indexes[at]] = std::move(object); });
    LfsStore lfs(*group.first);
    for (const std::size_t index : indexes) {
      if (objects[index].type != "blob") RefuseMissingObject(paths[index], *items[index]);
      std::string& bytes = contents[index] = std::move(objects[index].bytes);
      if (IsLfsPointer(bytes)) bytes = lfs.Read(bytes, Label(paths[index]), commit_);
    }
  }
  return contents;
}

std::string GitTree::ContentId(const std::string& path) const {
  const Item* item = ItemAt(Resolve(path));
  return item != nullptr && item->mode == GitMode::kFile ? item->id : "";
}

std::string GitTree::Label(const std::string& path) const {
  if (name_.empty()) return DisplayPath(path);
  const std::string whole = NormalPath(Absolute(path));
  const std::string top = JoinPath(root_, "");
  if (whole.starts_with(top)) return name_ + ":" + whole.substr(top.size());
  return repository_->Holds(path) ? name_ + ":" + repository_->PathFromRoot(path) : path;
}

bool GitTree::IsUnversioned(const std::string& path) const {
  const std::string real = Resolve(path);
  if (!IsWithin(real, root_)) return true;
  return root_ == repository_->root() && ItemAt(real) == nullptr &&
         ignored_.Has(*repository_, real);
}

}  // namespace opcompat
