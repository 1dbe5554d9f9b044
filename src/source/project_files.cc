#include "source/project_files.h"

#include <charconv>
#include <utility>
#include <vector>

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
  int version = 0;
  const auto [end, failure] = std::from_chars(name.begin() + 2, name.end(), version);
  return failure == std::errc() && end == name.end() ? std::optional(version) : std::nullopt;
}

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

}  // namespace

std::optional<std::string> FindOpsFile(const FileTree& tree, const std::string& folder) {
  for (const char* place : {"ops.pbtxt", "data/ops.pbtxt", "tensorflow/core/ops/ops.pbtxt"}) {
    std::string path = JoinPath(folder, place);
    if (tree.KindOf(path) == FileTree::Kind::kFile) return path;
  }
  return std::nullopt;
}

std::optional<std::string> FindHistory(const FileTree& tree, const std::string& folder,
                                       const std::string& ops) {
  const FileTree::Kind kind = ops == "-" ? FileTree::Kind::kMissing : Disk().KindOf(ops);
  std::vector<std::string> places;
  if (kind == FileTree::Kind::kFolder) places.push_back(ops);
  if (kind == FileTree::Kind::kFile) places.push_back(ParentOf(ops));
  places.push_back(folder);
  // Ops from elsewhere, such as a build's output, are held to the project's own history.
  if (const auto own_ops = FindOpsFile(Disk(), folder)) places.push_back(ParentOf(*own_ops));
  for (const std::string& place : places) {
    if (auto history = FindHistoryIn(tree, place)) return history;
  }
  return std::nullopt;
}

std::string DefaultHistoryPath(const std::string& folder, const std::string& ops) {
  const bool is_list = (ops.ends_with(".pbtxt") || ops.ends_with(".pb")) &&
                       Disk().KindOf(ops) == FileTree::Kind::kFile;
  return JoinPath(is_list ? ParentOf(ops) : folder, "ops_history.v1.pbtxt");
}

bool IsNamedLikeHistory(const std::string& path) {
  return FileNameOf(path).find(kHistoryStem) != std::string::npos ||
         FileNameOf(ParentOf(path)).find(std::string(kHistoryStem) + "_v") != std::string::npos;
}

}  // namespace opcompat
