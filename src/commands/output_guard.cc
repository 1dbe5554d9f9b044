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
#include "runtime/runtime.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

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
  std::set<std::string> names;
  return std::ranges::any_of(OpListReader().Read(PeekAtFile(path), path),
                             [&](const OpEntry& op) { return !names.insert(op.name()).second; });
} catch (const Error&) {
  return false;
}

bool OutputGuard::IsHistory(const std::string& path) const {
  const auto holds_path = [&](const std::string& history) {
    return !history.empty() && IsWithin(path, RealPath(history));
  };
  return std::ranges::any_of(histories_, holds_path) ||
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
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable) || std::filesystem::is_empty(path))
    return;
  const std::string real = RealPath(path);
  if (IsHistory(real)) refuse("it is a history, which only 'opcompat update' changes");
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
