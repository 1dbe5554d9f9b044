#include "commands/output_guard.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/text.h"
#include "extract/source_tree.h"
#include "pbtxt/op_list_reader.h"
#include "policy/config.h"
#include "runtime/runtime.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

constexpr std::string_view kIsHistory = "it is a history, which only 'opcompat update' changes";

// Returns the history that is named by the nearest config in a folder above `path`, or "". That
// config may belong to a different project from the one that the command runs on.
std::string HistoryOfProjectAround(const std::string& path) try {
  for (std::string folder = ParentOf(path); folder != "/"; folder = ParentOf(folder)) {
    const std::string config = JoinPath(folder, kConfigFileName);
    if (std::filesystem::is_regular_file(config))
      return ParseConfig(ReadFileUntracked(config, kMaxConfigBytes), config, folder).history;
  }
  return "";
} catch (const Error&) {
  return "";
}

bool IsNamedLikeData(const std::string& path) {
  return IsOpListFile(path) || Lowercase(path).ends_with(".toml");
}

void RefuseMissingFolder(const std::string& path) {
  if (Disk().KindOf(path) == FileTree::Kind::kFolder)
    throw Error("cannot write {}: it is a folder", path);
  if (Disk().KindOf(ParentOf(path)) != FileTree::Kind::kFolder)
    throw Error("cannot write {}: there is no folder {}", path, ParentOf(path));
}

}  // namespace

bool HasRepeatedOps(const std::string& path) try {
  // TensorFlow's history is a tenth of this. A larger file is a model, which is costly to parse.
  constexpr std::size_t kLargestLikelyHistory = 32 * kMebibyte;
  std::set<std::string> names;
  return std::ranges::any_of(
      OpListReader().Read(ReadFileUntracked(path, kLargestLikelyHistory), path),
      [&](const OpEntry& op) { return !names.insert(op.name()).second; });
} catch (const Error&) {
  return false;
}

bool OutputGuard::IsHistory(const std::string& path) const {
  const auto holds_path = [&](const std::string& history) {
    return !history.empty() && IsWithin(path, RealPath(history));
  };
  return std::ranges::any_of(histories_, holds_path) || holds_path(HistoryOfProjectAround(path)) ||
         (IsOpListFile(path) && IsNamedLikeHistory(path)) || HasRepeatedOps(path);
}

void OutputGuard::Check(const std::string& path, OutputKind kind) const {
  if (path.empty() || path == "-") return;
  if (kind == OutputKind::kReport && IsNamedLikeData(path)) {
    throw Error("a report cannot go to {}, which is named like a model, a list of ops or a config",
                path);
  }
  if (kind != OutputKind::kModel) RefuseMissingFolder(path);
  const auto refuse = [&](std::string_view reason) {
    throw Error("will not write {}, since {}; name another file", path, reason);
  };
  if (IsInput(path)) refuse("that would change an input of this command");
  const std::string real = RealPath(path);
  // `export` may create the history itself. No other output may be written to a history's path, and
  // no output may go inside a history folder.
  for (const std::string& history : histories_) {
    if (history.empty() || !IsWithin(real, RealPath(history))) continue;
    if (kind != OutputKind::kOpList || real != RealPath(history)) refuse(kIsHistory);
  }
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable) || std::filesystem::is_empty(path))
    return;
  if (IsHistory(real)) refuse(kIsHistory);
  if (IsCppFile(real) || IsLibraryPath(real)) refuse("it is source code or a library");
  const bool writes_data = kind == OutputKind::kOpList || kind == OutputKind::kModel;
  if (IsNamedLikeData(real) && !(writes_data && IsOpListFile(real)))
    refuse("it is a model, a list of ops or a config");
}

void OutputGuard::Add(const std::string& path, OutputKind kind) {
  Check(path, kind);
  outputs_.emplace_back(path, kind);
}

void OutputGuard::CheckAll() const {
  for (const auto& [path, kind] : outputs_) Check(path, kind);
}

}  // namespace opcompat
