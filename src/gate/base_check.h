#pragma once

#include <functional>
#include <string>

#include "gate/gate_result.h"
#include "source/git_tree.h"
#include "source/sources.h"

namespace opcompat {

// The paths that the project's config has in some tree, where it has a config there.
using ConfiguredPaths = std::function<ProjectPaths(const GitTree&)>;

// Judges what changed since the merge base of HEAD and `revision`. The base's files are looked
// for under their old names too, so that moving them hides nothing.
GateResult CheckSinceBase(Sources& sources, const ProjectPaths& paths, const std::string& revision,
                          const ConfiguredPaths& configured_paths);

// The project in `tree`. Ops that cannot be read are noted; a history that cannot be read throws.
ProjectState LoadBase(const Sources& sources, const FileTree& tree,
                      const std::optional<std::string>& ops,
                      const std::optional<std::string>& history);

}  // namespace opcompat
