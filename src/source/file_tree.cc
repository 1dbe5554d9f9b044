#include "source/file_tree.h"

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "base/parallel.h"

namespace opcompat {
namespace {

class DiskTree : public FileTree {
 public:
  Kind KindOf(const std::string& path) const override {
    if (path == "-") return Kind::kFile;
    const auto status = std::filesystem::status(path);
    if (!std::filesystem::exists(status)) return Kind::kMissing;
    return std::filesystem::is_directory(status) ? Kind::kFolder : Kind::kFile;
  }

  std::vector<Entry> List(const std::string& folder) const override {
    std::vector<Entry> entries;
    if (KindOf(folder) != Kind::kFolder) return entries;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const std::string_view path = entry.path().native();
      std::error_code unreadable;
      entries.push_back({JoinPath(folder, path.substr(path.rfind('/') + 1)),
                         entry.is_directory(unreadable) ? Kind::kFolder : Kind::kFile,
                         entry.is_symlink(unreadable)});
    }
    std::ranges::sort(entries, {}, &Entry::path);
    return entries;
  }

  std::vector<std::string> Read(const std::vector<std::string>& paths) const override {
    std::vector<std::string> contents(paths.size());
    ParallelFor(paths.size(), [&](std::size_t index) { contents[index] = ReadFile(paths[index]); });
    return contents;
  }

  void ReadEach(const std::vector<std::string>& paths, const FileConsumer& consume) const override {
    ParallelFor(paths.size(), [&](std::size_t index) { consume(index, ReadFile(paths[index])); });
  }

  std::string Label(const std::string& path) const override { return DisplayPath(path); }

  std::string Resolve(const std::string& path) const override { return RealPath(path); }
};

std::filesystem::path WithoutTrailingSlash(const std::string& path) {
  const std::filesystem::path whole(path);
  return whole.has_filename() ? whole : whole.parent_path();
}

}  // namespace

void FileTree::ReadEach(const std::vector<std::string>& paths, const FileConsumer& consume) const {
  const std::vector<std::string> contents = Read(paths);
  ParallelFor(paths.size(), [&](std::size_t index) { consume(index, contents[index]); });
}

const FileTree& Disk() {
  static const DiskTree kDisk;
  return kDisk;
}

std::string JoinPath(const std::string& folder, std::string_view name) {
  if (folder == "." || folder.empty()) return std::string(name);
  return (folder + (folder.ends_with('/') ? "" : "/")).append(name);
}

std::string ParentOf(const std::string& path) {
  const std::string parent = WithoutTrailingSlash(path).parent_path();
  return parent.empty() ? "." : parent;
}

std::string NormalPath(const std::string& path) {
  return (std::filesystem::absolute(path) / "").lexically_normal().parent_path();
}

std::string RealPath(const std::string& path) {
  return NormalPath(std::filesystem::weakly_canonical(std::filesystem::absolute(path)));
}

std::string FileNameOf(const std::string& path) { return WithoutTrailingSlash(path).filename(); }

bool IsWithin(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

bool IsHiddenName(std::string_view path) {
  return path.substr(path.rfind('/') + 1).starts_with('.');
}

std::string ShortPath(const std::string& path) {
  const std::filesystem::path whole = NormalPath(path);
  const std::string here = NormalPath(".");
  return IsWithin(whole.native(), here) ? whole.lexically_relative(here) : whole;
}

}  // namespace opcompat
