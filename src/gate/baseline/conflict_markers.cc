#include "gate/baseline/conflict_markers.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "registry/op_def.h"
#include "source/overlay_tree.h"

namespace opcompat {
namespace {

// The sections of a conflict, in their order. kAncestor is there only in git's diff3 style.
enum class ConflictPart { kOutside, kOurs, kAncestor, kTheirs };

std::optional<ConflictPart> PartStartedBy(std::string_view line) {
  if (line.starts_with("<<<<<<<")) return ConflictPart::kOurs;
  if (line.starts_with("|||||||")) return ConflictPart::kAncestor;
  if (line.starts_with("=======")) return ConflictPart::kTheirs;
  if (line.starts_with(">>>>>>>")) return ConflictPart::kOutside;
  return std::nullopt;
}

// Returns the text with each conflict resolved in favour of `side`. Dropped lines become empty, so
// that line numbers do not change. If a conflict lacks some of its markers, only the remaining
// markers are dropped.
std::string TextOfSide(std::string_view text, ConflictPart side) {
  std::vector<std::string_view> lines = Split(text, '\n');
  std::vector<std::size_t> of_other_side;
  ConflictPart part = ConflictPart::kOutside;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::optional<ConflictPart> next = PartStartedBy(lines[index]);
    if (!next) {
      if (part != ConflictPart::kOutside && part != side) of_other_side.push_back(index);
      continue;
    }
    lines[index] = {};
    if (next == ConflictPart::kOutside && part == ConflictPart::kTheirs) {
      for (const std::size_t other : of_other_side) lines[other] = {};
    }
    if (next == ConflictPart::kOutside || next == ConflictPart::kOurs) of_other_side.clear();
    if (part != ConflictPart::kOutside || next == ConflictPart::kOurs) part = *next;
  }
  return Join({lines.begin(), lines.end()}, "\n") + "\n";
}

History LoadSide(const Sources& sources, const FileTree& tree, const std::string& path,
                 ConflictPart side) {
  const std::vector<std::string> files = OpListFilesOf(tree, path);
  const std::vector<std::string> contents = tree.Read(files);
  OverlayTree resolved(tree);
  for (std::size_t index = 0; index < files.size(); ++index)
    resolved.Set(files[index], TextOfSide(contents[index], side));
  return sources.LoadHistory(resolved, path);
}

bool HasEntry(const History& history, const OpEntry& entry) {
  return std::ranges::any_of(history.Find(entry.name()), [&](const OpEntry& other) {
    return SameSignature(*other.def, *entry.def);
  });
}

}  // namespace

void LoadHistoryDespiteConflicts(const Sources& sources, const FileTree& tree,
                                 const std::string& path, ProjectState& state) try {
  state.history = sources.LoadHistory(tree, path);
} catch (const MissingGitData&) {
  throw;
} catch (const Error&) {
  // If the error was not caused by conflict markers, loading either side throws it again.
  const History ours = LoadSide(sources, tree, path, ConflictPart::kOurs);
  const History theirs = LoadSide(sources, tree, path, ConflictPart::kTheirs);
  std::vector<OpEntry> all;
  std::vector<OpEntry> shared;
  for (const auto& [name, entries] : ours.ops()) {
    for (const OpEntry& entry : entries) {
      all.push_back(entry);
      if (HasEntry(theirs, entry)) shared.push_back(entry);
    }
  }
  for (const auto& [name, entries] : theirs.ops()) {
    std::ranges::copy_if(entries, std::back_inserter(all),
                         [&](const OpEntry& entry) { return !HasEntry(ours, entry); });
  }
  state.history.emplace(ours.label(), std::move(all));
  state.recorded_history.emplace(ours.label(), std::move(shared));
}

}  // namespace opcompat
