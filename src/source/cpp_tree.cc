#include "source/cpp_tree.h"

#include <algorithm>

namespace opcompat {

CppTree::CppTree(const FileTree& tree, const std::string& source, const CppOptions& options,
                 CppReading& reading)
    : tree_(tree),
      versioned_only_(options.versioned_only),
      reading_(reading),
      spelt_folder_(tree.KindOf(source) == FileTree::Kind::kFolder ? source : ParentOf(source)),
      real_folder_(tree.Resolve(spelt_folder_)) {
  root_ = real_folder_;
  while (root_.has_relative_path() && !IsRoot(root_)) root_ = root_.parent_path();
  if (!root_.has_relative_path()) root_ = real_folder_.parent_path();
  for (const std::string& folder : options.include_folders) {
    reading.paths_tried.insert(NormalPath(folder));
    include_folders_.emplace_back(tree.Resolve(folder));
    if (!tree.Has(folder)) absent_folders_.push_back(include_folders_.back());
  }
}

bool CppTree::MayComeFromDisk(const std::string& path) const {
  const auto holds_it = [&](const Path& folder) { return IsWithin(path, folder.native()); };
  return !versioned_only_ && SourceTree::Locate(path) &&
         (std::ranges::any_of(absent_folders_, holds_it) || tree_.IsUnversioned(path));
}

std::optional<CppTree::Path> CppTree::Find(const Path& path) const try {
  std::string real = tree_.Resolve(path);
  if (tree_.KindOf(real) != FileTree::Kind::kFile) {
    if (!MayComeFromDisk(real)) return std::nullopt;
    // An ignored link, such as a build system makes, may lead back to a file that the tree has.
    real = RealPath(real);
    if (tree_.KindOf(real) != FileTree::Kind::kFile) reading_.files_from_disk.insert(real);
  }
  // On disk, a name may stand for a pipe or a device.
  if (std::filesystem::is_other(real)) return std::nullopt;
  if (versioned_only_ && tree_.IsUnversioned(real)) return std::nullopt;
  reading_.paths_tried.insert(real);
  reading_.files.insert(real);
  return real;
} catch (const std::filesystem::filesystem_error&) {
  // A compiler also skips a folder that it may not enter, and a loop of links.
  return std::nullopt;
}

std::optional<CppTree::Path> CppTree::Locate(const Path& path) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = located_.find(path); known != located_.end()) return known->second;
  reading_.paths_tried.insert(path.lexically_normal());
  return located_[path] = Find(path);
}

std::string CppTree::Read(const Path& path) const {
  const std::scoped_lock lock(mutex_);
  if (reading_.files_from_disk.contains(path)) return SourceTree::Read(path);
  return std::move(tree_.Read({path}).front());
}

std::string CppTree::ContentId(const Path& path) const {
  const std::scoped_lock lock(mutex_);
  // The disk is taken to stay the same during one run.
  return reading_.files_from_disk.contains(path) ? "disk" : tree_.ContentId(path);
}

bool CppTree::IsRoot(const Path& folder) const {
  return folder.native() == tree_.Root() || SourceTree::IsRoot(folder);
}

std::string CppTree::Display(const Path& path) const {
  const std::string name =
      IsWithin(path.native(), real_folder_.native())
          ? JoinPath(spelt_folder_, path.lexically_relative(real_folder_).native())
          : SourceTree::Display(path);
  const std::scoped_lock lock(mutex_);
  return reading_.files_from_disk.contains(path) ? name : tree_.Label(name);
}

}  // namespace opcompat
