#include "gate/project.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "release/catalog.h"
#include "runtime/runtime.h"
#include "source/project_files.h"

namespace opcompat {

SourceList ProjectFiles::HistoryAndOps() const {
  SourceList sources = ops;
  if (history) sources.insert(sources.begin(), *history);
  return sources;
}

SourceList UsualOps(const FileTree& tree, const std::string& folder) {
  const std::optional<std::string> file = FindOpsFile(tree, folder);
  return file ? SourceList{*file} : SourceList();
}

ProjectFiles LocateProject(const ProjectSpec& spec, const FileTree& tree,
                           const std::optional<ConfigFile>& config) {
  const ProjectSettings settings = config ? spec.parse_config(*config) : ProjectSettings();
  const SourceList& ops = spec.flags.ops.empty() ? settings.ops : spec.flags.ops;
  const std::string& history = spec.flags.history.empty() ? settings.history : spec.flags.history;
  ProjectFiles files{.config = config,
                     .ops = ops.empty() ? UsualOps(tree, spec.folder) : ops,
                     .is_history_named = !history.empty(),
                     .cpp = Combine(spec.flags.cpp, settings.cpp)};
  files.history = history.empty() ? FindSharedHistory(tree, spec.folder, files.ops) : history;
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

std::optional<std::string> FindConfigAbove(const ProjectSpec& spec) {
  std::optional<std::string> nearest;
  for (std::string folder = NormalPath(ParentOf(spec.config_path)); folder != "/";
       folder = ParentOf(folder)) {
    const std::filesystem::path config = JoinPath(folder, FileNameOf(spec.config_path));
    if (!nearest && Disk().Has(config)) nearest = config.lexically_relative(NormalPath("."));
    if (Disk().Has(JoinPath(folder, ".git"))) return nearest;
  }
  return std::nullopt;
}

std::string DescribeMissingOps(const ProjectSpec& spec) {
  const std::optional<std::string> above = spec.config ? std::nullopt : FindConfigAbove(spec);
  return fmt::format("found no ops.pbtxt in {}, or in data/ or tensorflow/core/ops/ there; use {}",
                     spec.folder == "." ? "this folder" : spec.folder,
                     above ? "--config " + ShellQuote(*above) + ", or --ops" : "--ops");
}

}  // namespace opcompat
