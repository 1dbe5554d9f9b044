#include "gate/project_state.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

Registry LoadTodaysOps(Sources& sources, const FileTree& tree, const ProjectFiles& files,
                       CppReading& reading) {
  SourceList in_tree;
  std::vector<Registry> parts;
  for (const std::string& source : files.ops) {
    if (IsPathInTree(tree, source) && tree.Has(source)) {
      in_tree.push_back(source);
    } else if (IsPathInTree(tree, source) && Disk().Has(source)) {
      throw Error(
          "cannot read {}: it is on disk, but not in the change; if it is new, run 'git add'",
          source);
    } else {
      parts.push_back(sources.LoadRegistry(SourceList{source}));
    }
  }
  if (!in_tree.empty()) parts.push_back(sources.LoadRegistry(tree, in_tree, files.cpp, reading));
  return CombineRegistries(std::move(parts));
}

}  // namespace

const History* ProjectState::Recorded() const {
  if (recorded_history) return &*recorded_history;
  return history ? &*history : nullptr;
}

ProjectState LoadToday(Sources& sources, const FileTree& tree, ProjectFiles files) {
  ProjectState today{.files = std::move(files)};
  if (!today.files.ops.empty())
    today.ops = LoadTodaysOps(sources, tree, today.files, today.reading);
  if (const std::optional<std::string>& history = today.files.history) {
    if (!IsPathInTree(tree, *history)) {
      today.history = sources.LoadHistory(*history);
    } else if (tree.Has(*history)) {
      today.history = sources.LoadHistory(tree, *history);
    }
  }
  return today;
}

bool HaveSameSignatures(const Registry& left, const Registry& right) {
  const auto is_same = [](const OpEntry& one, const OpEntry& other) {
    return SameSignature(*one.def, *other.def);
  };
  return std::ranges::equal(left.ops(), right.ops(), is_same) &&
         std::ranges::equal(left.duplicates(), right.duplicates(), is_same);
}

std::string Describe(const Registry& registry) {
  return Count(registry.ops().size(), "op") + " in " + registry.label();
}

std::string Describe(const History& history) {
  return Count(history.entry_count(), "entry", "entries") + " in " + history.label();
}

}  // namespace opcompat
