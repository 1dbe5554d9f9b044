#include "source/project_files.h"

#include <utility>
#include <vector>

#include "base/text.h"

namespace opcompat {
namespace {

constexpr std::string_view kHistoryStem = "ops_history";

// N for the file ops_history.vN.pbtxt or the folder ops_history_vN, and 0 where there is no "vN".
std::optional<int> HistoryVersionOf(const FileTree::Entry& entry) {
  std::string_view name = entry.path;
  name.remove_prefix(name.rfind('/') + 1);
  const std::string_view suffix = entry.kind == FileTree::Kind::kFolder ? "" : ".pbtxt";
  if (!name.starts_with(kHistoryStem) || !name.ends_with(suffix)) return std::nullopt;
  name = name.substr(kHistoryStem.size(), name.size() - kHistoryStem.size() - suffix.size());
  if (name.empty()) return 0;
  if (!name.starts_with(".v") && !name.starts_with("_v")) return std::nullopt;
  return ParseInteger<int>(name.substr(2));
}

bool IsOpListFile(const std::string& path) {
  return path.ends_with(".pbtxt") || path.ends_with(".pb");
}

}  // namespace

std::optional<std::string> FindHistoryIn(const FileTree& tree, const std::string& folder) {
  std::optional<std::string> best;
  std::pair best_rank(-1, false);
  for (const std::string& place : {folder, JoinPath(folder, "compat")}) {
    for (const FileTree::Entry& entry : tree.List(place)) {
      const std::pair rank(HistoryVersionOf(entry).value_or(-1),
                           entry.kind == FileTree::Kind::kFolder);
      if (rank.first < 0 || rank <= best_rank) continue;
      best = entry.path;
      best_rank = rank;
    }
  }
  return best;
}

std::optional<std::string> FindOpsFile(const FileTree& tree, const std::string& folder) {
  for (const char* place : {"ops.pbtxt", "data/ops.pbtxt", "tensorflow/core/ops/ops.pbtxt"}) {
    std::string path = JoinPath(folder, place);
    if (tree.KindOf(path) == FileTree::Kind::kFile) return path;
  }
  return std::nullopt;
}

std::optional<std::string> FindHistory(const FileTree& tree, const std::string& folder,
                                       const std::string& ops) {
  const FileTree::Kind kind = ops == "-" ? FileTree::Kind::kMissing : tree.KindOf(ops);
  const bool is_library = FileNameOf(ops).find(".so") != std::string::npos;
  const bool has_own_place = kind != FileTree::Kind::kMissing && !is_library;
  std::vector<std::string> places;
  if (kind == FileTree::Kind::kFolder) places.push_back(ops);
  if (has_own_place) places.push_back(ParentOf(ops));
  // A list of ops from another project is not held to the history that happens to be here.
  const bool is_from_elsewhere = has_own_place && IsOpListFile(ops) && folder == "." &&
                                 !NormalPath(ops).starts_with(JoinPath(NormalPath("."), ""));
  if (!is_from_elsewhere) places.push_back(folder);
  if (!has_own_place || folder != ".") {
    if (const auto own_ops = FindOpsFile(tree, folder)) places.push_back(ParentOf(*own_ops));
  }
  for (const std::string& place : places) {
    if (auto history = FindHistoryIn(tree, place)) return history;
  }
  return std::nullopt;
}

std::string DefaultHistoryPath(const std::string& folder, const std::string& ops) {
  const bool is_list = IsOpListFile(ops) && Disk().KindOf(ops) == FileTree::Kind::kFile;
  return JoinPath(is_list ? ParentOf(ops) : folder, "ops_history.v1.pbtxt");
}

bool IsNamedLikeHistory(const std::string& path) {
  return FileNameOf(path).find(kHistoryStem) != std::string::npos ||
         FileNameOf(ParentOf(path)).find(std::string(kHistoryStem) + "_v") != std::string::npos;
}

}  // namespace opcompat
