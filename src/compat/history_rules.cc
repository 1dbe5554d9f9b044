#include "compat/history_rules.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>

#include "compat/families/rule_families.h"
#include "compat/rules.h"

namespace opcompat {

constexpr Rule kHistoryRewritten{
    .id = "history-rewritten",
    .severity = Severity::kError,
    .why =
        "The history is the only record of what old graphs hold. Editing a past entry hides a "
        "break from TensorFlow's own check.",
    .example = "A commit deletes an attr from Foo and from Foo's history entries",
    .fix =
        "Restore the past entries, and let 'opcompat update' append. If the break is meant, "
        "waive this finding with a reason.",
};

constexpr Rule kHistoryConflict{
    .id = "history-conflict",
    .severity = Severity::kWarning,
    .why =
        "The op is incompatible with an entry of its history, so the graphs of that time do not "
        "load. TensorFlow's check is silent until the op next changes, and then refuses any "
        "change.",
    .example = "Foo's first entry has an attr that its last entry lacks",
    .fix =
        "Make the op compatible with the entry again, or drop the entry with 'opcompat update "
        "--accept-breaking OP'.",
};

RuleList HistoryRules() {
  static constexpr std::array kRules{&kHistoryRewritten, &kHistoryConflict};
  return kRules;
}

namespace {

// Returns the file of `after` that should hold `deleted`, which is an entry of `before`. The file
// may no longer exist. A history is a folder if the paths of its entries differ from its label.
std::string FileOfDeletedEntry(const OpEntry& deleted, const History& before,
                               const History& after) {
  const std::string& old_path = deleted.location.path;
  // A history that was read from a patch's hunks has no label, and its paths are already the
  // current ones.
  if (before.label().empty()) return old_path;
  const bool was_folder = old_path != before.label();
  const bool is_folder = after.ops().empty()
                             ? was_folder
                             : after.ops().begin()->second.front().location.path != after.label();
  if (!is_folder) return after.label();
  // The old path may start with a revision or with the folder's old name, so only its end is kept.
  const std::string name =
      was_folder ? old_path.substr(old_path.find_last_of("/:") + 1) : deleted.name() + ".pbtxt";
  return std::filesystem::path(after.label()) / name;
}

// Returns where the deleted entry would be in `after`: at a neighbouring op of the same file, or
// else the file alone.
Location LocationOfDeletedEntry(const OpEntry& deleted, const History& before,
                                const History& after) {
  const std::string file = FileOfDeletedEntry(deleted, before, after);
  const auto next = after.ops().upper_bound(deleted.name());
  if (next != after.ops().end() && next->second.front().location.path == file) {
    return next->second.front().location;
  }
  if (next != after.ops().begin() && std::prev(next)->second.back().location.path == file) {
    return std::prev(next)->second.back().location;
  }
  return {file};
}

}  // namespace

Findings FindRewrittenOps(const History& before, const History& after) {
  Findings findings;
  for (const auto& [name, old_entries] : before.ops()) {
    const std::span<const OpEntry> entries = after.Find(name);
    std::size_t kept = 0;
    std::size_t after_kept = 0;
    for (std::size_t index = 0; index < entries.size() && kept < old_entries.size(); ++index) {
      if (!SameSignature(*old_entries[kept].def, *entries[index].def)) continue;
      ++kept;
      after_kept = index + 1;
    }
    if (kept == old_entries.size()) continue;
    findings.push_back(
        MakeChange(kHistoryRewritten, Breaks::kOldGraphs, name, "",
                   entries.empty() ? "the op's history was deleted"
                                   : fmt::format("history entry {} of {} was changed or deleted",
                                                 kept + 1, old_entries.size()),
                   entries.empty() ? LocationOfDeletedEntry(old_entries.front(), before, after)
                                   : entries[std::min(after_kept, entries.size() - 1)].location));
  }
  return findings;
}

}  // namespace opcompat
