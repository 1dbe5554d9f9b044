#include "source/cpp_tree.h"

#include <algorithm>

#include "source/git_tree.h"

namespace opcompat {
namespace {

bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

CppTree::CppTree(const FileTree& tree, const std::string& source,
                 const std::vector<Path>& include_folders)
    : tree_(tree),
      spelt_folder_(tree.KindOf(source) == FileTree::Kind::kFolder ? source : ParentOf(source)),
      real_folder_(RealPath(spelt_folder_)) {
  if (const auto* revision = dynamic_cast<const GitTree*>(&tree))
    repository_ = revision->repository().root();
  root_ = real_folder_;
  while (root_.has_relative_path() && !IsRoot(root_)) root_ = root_.parent_path();
  if (!root_.has_relative_path()) root_ = real_folder_.parent_path();
  for (const Path& folder : include_folders) {
    if (!IsOnDisk(folder) && !tree.Has(folder)) disk_folders_.push_back(folder);
  }
}

bool CppTree::IsOnDisk(const Path& path) const {
  return &tree_ == &Disk() || (repository_ && !IsWithin(path, *repository_)) ||
         std::ranges::any_of(disk_folders_,
                             [&](const Path& folder) { return IsWithin(path, folder); });
}

std::optional<CppTree::Path> CppTree::Locate(const Path& path) const {
  Path plain = path.lexically_normal();
  if (IsOnDisk(plain)) return SourceTree::Locate(path);
  // A patched tree reads through to the disk, where a name may stand for a pipe or a device.
  std::error_code ignored;
  if (!repository_ && std::filesystem::is_other(plain, ignored)) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = is_file_.try_emplace(plain);
  if (is_new) entry->second = tree_.KindOf(plain) == FileTree::Kind::kFile;
  if (!entry->second) return std::nullopt;
  return plain;
}

std::string CppTree::Read(const Path& path) const {
  if (IsOnDisk(path)) return SourceTree::Read(path);
  const std::scoped_lock lock(mutex_);
  return std::move(tree_.Read({path}).front());
}

bool CppTree::IsRoot(const Path& folder) const {
  return folder == repository_ || SourceTree::IsRoot(folder);
}

std::string CppTree::Display(const Path& path) const {
  const std::string name =
      IsWithin(path, real_folder_)
          ? JoinPath(spelt_folder_, path.lexically_relative(real_folder_).native())
          : SourceTree::Display(path);
  const std::scoped_lock lock(mutex_);
  return IsOnDisk(path) ? name : tree_.Label(name);
}

}  // namespace opcompat
