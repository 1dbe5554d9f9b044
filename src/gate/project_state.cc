#include "gate/project_state.h"

#include <algorithm>
#include <future>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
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

ProjectState LoadToday(Sources& sources, const FileTree& tree, ProjectFiles files,
                       const FileTree* twin) {
  ProjectState today{.files = std::move(files)};
  const std::optional<std::string>& path = today.files.history;
  const bool is_in_tree = path && IsPathInTree(tree, *path);
  const bool has_history = path && (!is_in_tree || tree.Has(*path));
  const bool is_parallel = has_history && is_in_tree && twin != nullptr && ThreadCount() > 1;
  std::packaged_task<History()> load_history([&] {
    return is_in_tree ? sources.LoadHistory(is_parallel ? *twin : tree, *path)
                      : sources.LoadHistory(*path);
  });
  std::future<History> history = load_history.get_future();
  const std::jthread helper = is_parallel ? StartThread(std::ref(load_history)) : std::jthread();
  if (!today.files.ops.empty())
    today.ops = LoadTodaysOps(sources, tree, today.files, today.reading);
  if (has_history && !is_parallel) load_history();
  if (has_history) today.history = history.get();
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
