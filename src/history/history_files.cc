#include "history/history_files.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/file.h"

#include "history/history_text.h"

namespace opcompat {
namespace {

std::string FileForOp(const StoredHistory& stored, const OpEntry& op) {
  const std::span<const OpEntry> entries = stored.history.Find(op.name());
  if (!entries.empty()) return entries.back().location.path;
  if (!stored.is_folder) return stored.path;
  if (op.name().find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    throw Error("{}: the op's name cannot be that of a file", ToString(op.location));
  }
  return std::filesystem::path(stored.path) / (op.name() + ".pbtxt");
}

}  // namespace

std::vector<FileChange> ChangedFiles(const StoredHistory& stored, const UpdatePlan& plan) {
  std::map<std::string, FileUpdate> updates;
  for (const OpEntry* op : plan.appended) updates[FileForOp(stored, *op)].appended.push_back(op);
  for (const DroppedEntry& dropped : plan.dropped) {
    updates[dropped.entry->location.path].dropped.push_back(dropped.entry);
  }
  for (const auto& [name, entries] : stored.history.ops()) {
    for (const OpEntry& entry : entries) {
      const auto update = updates.find(entry.location.path);
      if (update != updates.end()) update->second.entries.push_back(&entry);
    }
  }
  std::map<std::string_view, std::string_view> bytes_by_path;
  for (const StoredHistory::File& file : stored.files) bytes_by_path.emplace(file.path, file.bytes);

  std::vector<FileChange> changes;
  for (auto& [path, update] : updates) {
    std::ranges::stable_sort(update.entries, {}, &OpEntry::begin);
    const std::string_view old_bytes = bytes_by_path[path];
    // A new file in a folder uses the same line endings as the existing files.
    const std::string_view line_end = LineEndOf(old_bytes.empty() && !stored.files.empty()
                                                    ? std::string_view(stored.files[0].bytes)
                                                    : old_bytes);
    std::string bytes = ApplyUpdate(old_bytes, path, update, line_end);
    // TensorFlow cannot read a folder that holds a file with no entry.
    const bool is_spent = stored.is_folder && update.appended.empty() &&
                          update.dropped.size() == update.entries.size();
    changes.push_back({path, is_spent ? std::nullopt : std::optional(std::move(bytes))});
  }
  return changes;
}

void WriteChanges(const std::vector<FileChange>& changes) {
  for (const FileChange& change : changes) {
    if (change.bytes) {
      WriteFileAtomically(change.path, *change.bytes);
    } else if (std::remove(change.path.c_str()) != 0) {
      throw SystemError("delete", change.path);
    }
  }
}

}  // namespace opcompat
