#include "source/with_unversioned_files.h"

#include <algorithm>

namespace opcompat {

const FileTree& WithUnversionedFiles::TreeOf(const std::string& path) const {
  return !tree_->Has(path) && Disk().Has(path) && IsUnversioned(path) ? Disk() : *tree_;
}

// An ignored link, such as a build system makes, may lead back to a file that git has.
std::string WithUnversionedFiles::Resolve(const std::string& path) const {
  std::string real = tree_->Resolve(path);
  if (tree_->Has(real) || !Disk().Has(real) || !tree_->IsUnversioned(real)) return real;
  return tree_->Resolve(RealPath(real));
}

bool WithUnversionedFiles::IsUnversioned(const std::string& path) const {
  return tree_->IsUnversioned(path);
}

std::vector<FileTree::Entry> WithUnversionedFiles::List(const std::string& folder) const {
  std::vector<Entry> entries = tree_->List(folder);
  for (Entry& entry : Disk().List(folder)) {
    if (&TreeOf(entry.path) == &Disk()) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, {}, &Entry::path);
  return entries;
}

std::vector<std::string> WithUnversionedFiles::Read(const std::vector<std::string>& paths) const {
  if (std::ranges::all_of(paths, [&](const std::string& path) { return tree_->Has(path); }))
    return tree_->Read(paths);
  std::vector<std::string> contents;
  contents.reserve(paths.size());
  for (const std::string& path : paths) contents.push_back(TreeOf(path).Read({path}).front());
  return contents;
}

}  // namespace opcompat
