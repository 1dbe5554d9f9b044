#include "gate/project.h"

#include <fmt/format.h>

#include "release/catalog.h"
#include "runtime/runtime.h"
#include "source/project_files.h"

namespace opcompat {

ProjectFiles LocateProject(const ProjectSpec& spec, const FileTree& tree,
                           const std::optional<ConfigFile>& config) {
  const ProjectSettings settings = config ? spec.parse_config(*config) : ProjectSettings();
  const std::string& ops = spec.flags.ops.empty() ? settings.ops : spec.flags.ops;
  const std::string& history = spec.flags.history.empty() ? settings.history : spec.flags.history;
  ProjectFiles files{.config = config,
                     .ops = ops.empty() ? FindOpsFile(tree, spec.folder) : ops,
                     .is_history_named = !history.empty(),
                     .cpp = Combine(spec.flags.cpp, settings.cpp)};
  files.history =
      history.empty() ? FindHistory(tree, spec.folder, files.ops.value_or("-")) : history;
  return files;
}

std::optional<ConfigFile> ReadConfigFile(const FileTree& tree, const std::string& path) {
  if (tree.KindOf(path) != FileTree::Kind::kFile) return std::nullopt;
  return ConfigFile{path, tree.Label(path), tree.Read({path}).front()};
}

bool IsPathInTree(const FileTree& tree, const std::string& spelling) {
  if (spelling == "-" || IsReleaseSpelling(spelling)) return false;
  const FileTree::Kind kind = tree.KindOf(spelling);
  if (kind != FileTree::Kind::kFolder && IsLibraryPath(spelling)) return false;
  return kind != FileTree::Kind::kMissing || spelling.find(':') == std::string::npos;
}

std::string DescribeMissingOps(const std::string& folder) {
  return fmt::format(
      "found no ops.pbtxt in {}, or in data/ or tensorflow/core/ops/ there; use --ops",
      folder == "." ? "this folder" : folder);
}

}  // namespace opcompat
