#include "gate/baseline/conflict_markers.h"

#include <algorithm>
#include <utility>

#include "history/merge/conflict_text.h"
#include "registry/op_def.h"
#include "source/overlay_tree.h"

namespace opcompat {
namespace {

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
