#include "source/git/ignored_files.h"

#include <filesystem>

#include "source/file_tree.h"

namespace opcompat {

bool IgnoredFiles::Has(const GitRepository& repository, const std::string& path) {
  // A bare repository has no files on disk.
  if (!Disk().Has(JoinPath(repository.root(), ".git"))) return false;
  if (!by_root_.contains(repository.root())) {
    const std::vector<std::string> paths = repository.ListPaths(
        {"ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"});
    by_root_[repository.root()] = {paths.begin(), paths.end()};
  }
  const std::set<std::string>& ignored = by_root_[repository.root()];
  std::filesystem::path place = repository.root();
  for (const auto& part : std::filesystem::path(path).lexically_relative(place)) {
    place /= part;
    if (ignored.contains(place)) return true;
    if (place != path && part != "." && Disk().Has(place / ".git"))
      return Has(GitRepository(place, GitRepository::Kind::kSubmodule), path);
  }
  return false;
}

}  // namespace opcompat
