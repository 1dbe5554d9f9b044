#pragma once

#include <functional>
#include <optional>
#include <string>

#include "source/cpp_options.h"
#include "source/file_tree.h"
#include "source/source_list.h"

// Which files `check` reads, and how.
namespace opcompat {

// What the flags or a config say. Whatever they leave out is empty.
struct ProjectSettings {
  // Sources as the user writes them; see Sources.
  SourceList ops{};
  std::string history{};
  CppOptions cpp{};
};

// A config file as it is on disk, in the index or in a commit. `label` names it in messages.
struct ConfigFile {
  std::string path{}, label{}, bytes{};
};

// A project as the command line names it. Each side of a change completes this with its own config.
struct ProjectSpec {
  std::string folder = ".";
  ProjectSettings flags{};
  // Where the config is or would be, and whether --config gave that path.
  std::string config_path{};
  bool is_config_named = false;
  // The config on disk, if there is one.
  std::optional<ConfigFile> config{};
  // Throws if the config is not valid.
  std::function<ProjectSettings(const ConfigFile&)> parse_config{};
};

// Where a project's files are on one side of a change. A path that a flag or the config names need
// not exist.
struct ProjectFiles {
  std::optional<ConfigFile> config{};
  // Empty if the ops are neither named nor found.
  SourceList ops{};
  std::optional<std::string> history{};
  // True if a flag or the config names the history. If false, it was found in a default location,
  // and there may be stale histories beside it.
  bool is_history_named = false;
  CppOptions cpp{};

  // The history, if there is one, and then the sources of the ops.
  SourceList HistoryAndOps() const;
};

// The ops.pbtxt in a default location of `folder`; empty if there is none.
SourceList UsualOps(const FileTree& tree, const std::string& folder);

// A flag wins over `config`, and `config` over what is found in the project's folder.
ProjectFiles LocateProject(const ProjectSpec& spec, const FileTree& tree,
                           const std::optional<ConfigFile>& config);

// The config at `path`, if the tree has one there.
std::optional<ConfigFile> ReadConfigFile(const FileTree& tree, const std::string& path);

// Whether a source spelling is a path in `tree`, unlike "-", tf:VERSION, REV:PATH or a library.
bool IsPathInTree(const FileTree& tree, const std::string& spelling);

// The nearest config in the folder of the project's own or above it, within its repository.
std::optional<std::string> FindConfigAbove(const ProjectSpec& spec);

// The message for a project whose ops are neither named nor found.
std::string DescribeMissingOps(const ProjectSpec& spec);

}  // namespace opcompat
