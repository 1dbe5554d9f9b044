#include "source/git/work_tree.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "source/git/lfs.h"
#include "source/git/tree.h"

namespace opcompat {
namespace {

// Looks for git's list of sparse patterns without running git, which a plain check does not need.
bool MayBeSparse(const std::string& root) {
  std::filesystem::path git_folder = JoinPath(root, ".git");
  if (std::filesystem::is_regular_file(git_folder)) {
    // In a linked work tree or a submodule, `.git` is a file that says "gitdir: PATH".
    const std::string link = ReadFile(git_folder);
    git_folder = std::filesystem::path(root) / Trim(link.substr(link.find(':') + 1));
  }
  std::error_code unreadable;
  return std::filesystem::exists(git_folder / "info/sparse-checkout", unreadable);
}

}  // namespace

WorkTree::WorkTree(std::string root, SharedRepository repository)
    : root_(std::move(root)), repository_(std::move(repository)) {
  if (!MayBeSparse(root_)) return;
  const auto staged = std::make_shared<const GitTree>(this->repository(), index());
  OverlayTree completed(Disk());
  for (const IndexEntry& entry : index()) {
    std::string path = JoinPath(root_, entry.path);
    if (!entry.is_skipped || entry.mode == GitMode::kSubmodule || Disk().Has(path)) continue;
    completed.Mount(path, staged);
    left_out_.push_back(std::move(path));
  }
  if (!left_out_.empty()) completed_.emplace(std::move(completed));
}

const SharedRepository& WorkTree::repository() const {
  if (repository_ == nullptr) repository_ = std::make_shared<GitRepository>(root_);
  return repository_;
}

const GitIndex& WorkTree::index() const {
  if (!index_) index_ = ReadIndex(*repository());
  return *index_;
}

std::vector<std::string> WorkTree::Read(const std::vector<std::string>& paths) const {
  std::vector<std::string> contents = files().Read(paths);
  std::optional<LfsStore> lfs;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (!IsLfsPointer(contents[index])) continue;
    if (!lfs) lfs.emplace(*repository());
    contents[index] = lfs->Read(contents[index], Label(paths[index]), "");
  }
  return contents;
}

void WorkTree::ReadEach(const std::vector<std::string>& paths, const FileConsumer& consume) const {
  std::vector<char> is_in_lfs(paths.size());
  files().ReadEach(paths, [&](std::size_t index, std::string_view bytes) {
    is_in_lfs[index] = static_cast<char>(IsLfsPointer(bytes));
    if (is_in_lfs[index] == 0) consume(index, bytes);
  });
  std::vector<std::size_t> indexes;
  std::vector<std::string> pointers;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (is_in_lfs[index] == 0) continue;
    indexes.push_back(index);
    pointers.push_back(paths[index]);
  }
  if (pointers.empty()) return;
  FileTree::ReadEach(pointers,
                     [&](std::size_t at, std::string_view bytes) { consume(indexes[at], bytes); });
}

bool WorkTree::IsUnversioned(const std::string& path) const {
  const std::string real = Resolve(path);
  if (!IsWithin(real, root_)) return true;
  // The index is quicker to read than the list of ignored files is to make.
  const std::string from_root = std::filesystem::path(real).lexically_relative(root_);
  const auto entry = LowerBound(index(), from_root);
  if (entry != index().end() && entry->path == from_root) return false;
  return ignored_.Has(*repository(), real);
}

bool WorkTree::IsInIndex(const std::string& path) const {
  for (auto part = std::filesystem::path(Resolve(path)).lexically_relative(root_); !part.empty();
       part = part.parent_path()) {
    const auto entry = LowerBound(index(), part);
    if (entry != index().end() && entry->path == part) return true;
  }
  return false;
}

bool WorkTree::LeavesOut(const std::string& path) const {
  const std::string real = RealPath(path);
  return std::ranges::any_of(left_out_,
                             [&](const std::string& file) { return IsWithin(file, real); });
}

std::shared_ptr<const FileTree> FilesAround(const std::string& path) {
  if (std::optional<std::string> root = FindWorkTree(path))
    return std::make_shared<WorkTree>(std::move(*root));
  return {std::shared_ptr<void>(), &Disk()};
}

}  // namespace opcompat
