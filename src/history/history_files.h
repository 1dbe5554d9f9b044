#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/update_plan.h"

namespace opcompat {

// A history as it is stored on disk: one file, or a folder with a file for each op.
struct StoredHistory {
  struct File {
    std::string path{}, bytes{};
  };

  std::string path{};
  bool is_folder = false;
  // Empty if the history does not exist yet.
  std::vector<File> files{};
  // The history parsed from `files`. The byte ranges of its entries refer to their bytes.
  History history{};
};

struct FileChange {
  std::string path{};
  // The new contents, or nullopt if the file is to be deleted.
  std::optional<std::string> bytes{};
};

// Returns the file changes that carry out `plan`, without writing anything.
std::vector<FileChange> ChangedFiles(const StoredHistory& stored, const UpdatePlan& plan);

// Each file is written atomically, and an op's entries change within one file, so the history stays
// valid even if this is interrupted.
void WriteChanges(const std::vector<FileChange>& changes);

}  // namespace opcompat
