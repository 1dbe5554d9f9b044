#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/update_plan.h"

namespace opcompat {

// A history as it lies on disk: one file, or a folder with a file for each op.
struct StoredHistory {
  struct File {
    std::string path{}, bytes{};
  };

  std::string path{};
  bool is_folder = false;
  // Empty while the history does not exist.
  std::vector<File> files{};
  // Read from exactly those bytes.
  History history{};
};

struct FileChange {
  std::string path{};
  // Nothing, for a file that is to be deleted.
  std::optional<std::string> bytes{};
};

// The files that carrying out `plan` changes.
std::vector<FileChange> ChangedFiles(const StoredHistory& stored, const UpdatePlan& plan);

// Each file changes atomically, and an op's entries change within one file, so the history is
// valid wherever this is stopped.
void WriteChanges(const std::vector<FileChange>& changes);

}  // namespace opcompat
