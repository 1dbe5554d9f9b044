#pragma once

#include <string>

#include "gate/gate_result.h"
#include "source/sources.h"

namespace opcompat {

// Judges the patch in the file `patch_path` ("-" for standard input). With the project's files at
// hand, patched yet or not, that is CheckChange; without them, it is what the hunks prove.
GateResult CheckPatch(Sources& sources, const ProjectPaths& paths, const std::string& patch_path);

}  // namespace opcompat
