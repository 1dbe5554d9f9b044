#include "source/project_files.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "source/cpp_reader.h"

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

}  // namespace

bool IsOpListFile(const std::string& path) {
  const std::string name = Lowercase(path);
  return name.ends_with(".pbtxt") || name.ends_with(".pb");
}

std::vector<std::string> HistoriesIn(const FileTree& tree, const std::string& folder) {
  std::multimap<std::pair<int, bool>, std::string, std::greater<>> by_rank;
  for (const std::string& place : {folder, JoinPath(folder, "compat")}) {
    for (const FileTree::Entry& entry : tree.List(place)) {
      const std::optional<int> version = HistoryVersionOf(entry);
      if (!version) continue;
      by_rank.emplace(std::pair(*version, entry.kind == FileTree::Kind::kFolder), entry.path);
    }
  }
  std::vector<std::string> paths;
  for (auto& [rank, path] : by_rank) paths.push_back(std::move(path));
  // Listing a folder of every op takes a while, so it is done only if there is a choice.
  if (paths.size() > 1) {
    std::stable_partition(paths.begin(), paths.end(), [&](const std::string& path) {
      return !IsEmptyHistoryFolder(tree, path);
    });
  }
  return paths;
}

std::optional<std::string> FindHistoryIn(const FileTree& tree, const std::string& folder) {
  std::vector<std::string> paths = HistoriesIn(tree, folder);
  return paths.empty() ? std::nullopt : std::optional(std::move(paths.front()));
}

bool IsEmptyHistoryFolder(const FileTree& tree, const std::string& path) {
  return tree.KindOf(path) == FileTree::Kind::kFolder &&
         std::ranges::none_of(tree.List(path), [](const FileTree::Entry& entry) {
           return entry.path.ends_with(".pbtxt") && !IsHiddenName(entry.path);
         });
}

std::vector<std::string> UsualOpsPaths(const std::string& folder) {
  return {JoinPath(folder, "ops.pbtxt"), JoinPath(folder, "data/ops.pbtxt"),
          JoinPath(folder, "tensorflow/core/ops/ops.pbtxt")};
}

std::optional<std::string> FindOpsFile(const FileTree& tree, const std::string& folder) {
  for (std::string& path : UsualOpsPaths(folder)) {
    if (tree.KindOf(path) == FileTree::Kind::kFile) return std::move(path);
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
  // A list of ops from another project must not be checked against the history that happens to be
  // in the working folder.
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

std::vector<std::string> FindHistories(const FileTree& tree, const std::string& folder,
                                       const std::vector<std::string>& ops) {
  std::vector<std::string> paths = ops;
  if (ops.size() > 1)
    std::erase_if(paths, [&](const std::string& path) { return !tree.Has(path); });
  if (paths.empty()) paths = {"-"};
  std::vector<std::string> histories;
  for (const std::string& path : paths) {
    std::optional<std::string> history = FindHistory(tree, folder, path);
    if (history && std::ranges::count(histories, NormalPath(*history), NormalPath) == 0)
      histories.push_back(std::move(*history));
  }
  return histories;
}

std::optional<std::string> FindSharedHistory(const FileTree& tree, const std::string& folder,
                                             const std::vector<std::string>& ops) {
  std::vector<std::string> histories = FindHistories(tree, folder, ops);
  if (histories.size() > 1) {
    throw Error(
        "the sources have different histories, {}; check each by itself, or name one history with "
        "--history",
        JoinWithAnd(histories));
  }
  return histories.empty() ? std::nullopt : std::optional(std::move(histories.front()));
}

std::string DefaultHistoryPath(const std::string& folder, const std::vector<std::string>& ops) {
  const bool is_list =
      ops.size() == 1 && IsOpListFile(ops[0]) && Disk().KindOf(ops[0]) == FileTree::Kind::kFile;
  return JoinPath(is_list ? ParentOf(ops[0]) : folder, "ops_history.v1.pbtxt");
}

bool IsNamedLikeHistory(const std::string& path) {
  return FileNameOf(path).find(kHistoryStem) != std::string::npos ||
         FileNameOf(ParentOf(path)).find(std::string(kHistoryStem) + "_v") != std::string::npos;
}

bool IsNamedLikeOpList(const std::string& path) {
  const std::string name = FileNameOf(path);
  const bool is_named_for_ops =
      name.find("ops") != std::string::npos && !name.starts_with("api_def");
  return IsOpListFile(path) && (is_named_for_ops || IsNamedLikeHistory(path));
}

bool IsListBesideCpp(const FileTree& tree, const std::string& path) {
  return NormalPath(path).ends_with("/core/ops/ops.pbtxt") && tree.Has(path) &&
         HoldsCpp(tree, ParentOf(path));
}

}  // namespace opcompat
