#include "commands/forks/conflicts.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/file.h"
#include "history/merge/conflict_text.h"
#include "release/release_file.h"
#include "runtime/runtime.h"
#include "source/git/unmerged_files.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

std::string NamedHistory(const Workspace& workspace) {
  return workspace.options().history.empty() ? workspace.config().history
                                             : workspace.options().history;
}

std::optional<std::string> ReadIfFile(const std::string& path) {
  return std::filesystem::is_regular_file(path) ? std::optional(ReadFile(path)) : std::nullopt;
}

// The text files of the project's ops and history.
std::set<std::string> OpFilesOfProject(const Workspace& workspace) {
  SourceList places = workspace.FindOps();
  const SourceList histories = NamedHistory(workspace).empty()
                                   ? FindHistories(Disk(), ".", places)
                                   : SourceList{NamedHistory(workspace)};
  places.insert(places.end(), histories.begin(), histories.end());
  std::set<std::string> files;
  for (const std::string& place : places) {
    for (const std::string& file : OpListFilesOf(Disk(), place)) {
      if (!IsBinaryPath(file) && KindOfOpFile(workspace, file) != OpFileKind::kUnknown)
        files.insert(RealPath(file));
    }
  }
  return files;
}

}  // namespace

OpFileKind KindOfOpFile(const Workspace& workspace, const std::string& path) {
  const std::string real = RealPath(path);
  const auto is_this = [&](const std::string& place) { return RealPath(place) == real; };
  const std::string history = NamedHistory(workspace);
  const bool is_in_history =
      !history.empty() &&
      (is_this(history) || (IsTextPath(path) && RealPath(history) == ParentOf(real)));
  const bool is_named_so = IsOpListFile(path) && (IsNamedLikeHistory(path) ||
                                                  FileNameOf(ParentOf(real)) == "ops_history");
  if (is_in_history || is_named_so) return OpFileKind::kHistory;
  const bool is_of_project = std::ranges::any_of(workspace.FindOps(), is_this) &&
                             !HoldsCpp(Disk(), path) && !IsReleasePath(path) &&
                             !IsLibraryPath(path);
  return is_of_project || FileNameOf(path) == "ops.pbtxt" ? OpFileKind::kList
                                                          : OpFileKind::kUnknown;
}

Conflicts FindConflicts(const Workspace& workspace, const GitRepository* repository) {
  Conflicts conflicts;
  std::set<std::string> unlisted = OpFilesOfProject(workspace);
  if (repository != nullptr) {
    for (const auto& [whole_path, ids] : ListUnmergedFiles(*repository)) {
      const std::string path = ShortPath(whole_path);
      const OpFileKind kind = KindOfOpFile(workspace, path);
      unlisted.erase(whole_path);
      if (kind == OpFileKind::kUnknown) {
        conflicts.others.push_back(path);
        continue;
      }
      conflicts.op_files.push_back({.file = {path, kind, ReadUnmergedFile(*repository, path, ids)},
                                    .on_disk = ReadIfFile(path),
                                    .is_in_index = true,
                                    .is_one_sided = ids.ours.empty() || ids.theirs.empty()});
    }
  }
  for (const std::string& whole_path : unlisted) {
    const std::string path = ShortPath(whole_path);
    std::optional<std::string> text = ReadIfFile(path);
    if (!text || !HasConflictMarkers(*text)) continue;
    ConflictedFile file{path, KindOfOpFile(workspace, path), VersionsInConflictedText(*text, path)};
    conflicts.op_files.push_back({.file = std::move(file), .on_disk = std::move(text)});
  }
  std::ranges::stable_sort(conflicts.op_files, {},
                           [](const Conflict& conflict) { return conflict.file.kind; });
  return conflicts;
}

}  // namespace opcompat
