#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/workspace.h"
#include "history/merge/merge_file.h"
#include "source/git/repository.h"

// Finds the lists of ops and the histories that are in conflict.
namespace opcompat {

struct Conflict {
  ConflictedFile file{};
  // What is on disk; nullopt if there is no file.
  std::optional<std::string> on_disk{};
  // False if git knows of no conflict, so that the versions come from the markers in the file.
  bool is_in_index = false;
  // True if one side has no such file.
  bool is_one_sided = false;
};

struct Conflicts {
  // Lists come before histories.
  std::vector<Conflict> op_files{};
  // The paths of the conflicts in files of other kinds.
  std::vector<std::string> others{};
};

// `repository` is null outside a checkout.
Conflicts FindConflicts(const Workspace& workspace, const GitRepository* repository);

// What the config, the flags or the name say about the file at `path`.
OpFileKind KindOfOpFile(const Workspace& workspace, const std::string& path);

}  // namespace opcompat
