#include "source/git/commit_changes.h"

#include <algorithm>

#include "base/text.h"
#include "extract/source_tree.h"
#include "source/cpp_reader.h"
#include "source/git/index.h"
#include "source/project_files.h"

namespace opcompat {

void CommitChanges::ListChangesFrom(std::size_t index) {
  constexpr std::size_t kCommitsPerRequest = 500;
  changes_.clear();
  std::string request;
  for (const Commit& commit :
       std::span(commits_).subspan(index, std::min(kCommitsPerRequest, commits_.size() - index)))
    request += commit.id + " " + commit.parent_id + "\n";
  const std::string output = repository_.Run({"diff-tree", "--stdin", "--always", "-r", "--raw",
                                              "-z", "--no-renames", "--ignore-submodules=none"},
                                             request);
  // Each commit's id is followed by ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS" and a path, for each
  // file that it changes.
  const std::vector<std::string_view> fields = Split(output, '\0');
  std::vector<ChangedFile>* files = nullptr;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (!fields[at].starts_with(':') || files == nullptr) {
      files = &changes_[std::string(fields[at])];
      continue;
    }
    const std::vector<std::string_view> words = Split(fields[at].substr(1), ' ');
    files->push_back({JoinPath(repository_.root(), fields.at(++at)),
                      ParseGitMode(words.at(0)) == GitMode::kFile &&
                          ParseGitMode(words.at(1)) == GitMode::kFile});
  }
}

bool CommitChanges::LeavesAlone(std::size_t index, const std::vector<std::string>& paths,
                                const CppReading& reading) {
  const Commit& commit = commits_[index];
  if (index == 0 || commit.parent_id != commits_[index - 1].id || reading.files.empty())
    return false;
  if (!changes_.contains(commit.id)) ListChangesFrom(index);
  return std::ranges::none_of(changes_.at(commit.id), [&](const ChangedFile& file) {
    if (!file.is_plain_file || reading.paths_tried.contains(file.path)) return true;
    // Headers come from the disk only as long as the tree lacks their whole include folder.
    const auto holds_it = [&](const std::string& folder) { return IsWithin(file.path, folder); };
    if (!reading.files_from_disk.empty() && std::ranges::any_of(reading.paths_tried, holds_it))
      return true;
    const bool is_source =
        IsOpListFile(file.path) || (IsCppFile(file.path) && !IsCppTest(file.path));
    return std::ranges::any_of(paths, [&](const std::string& path) {
      return file.path == path || (is_source && holds_it(path));
    });
  });
}

}  // namespace opcompat
