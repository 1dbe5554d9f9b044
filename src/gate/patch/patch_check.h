#pragma once

#include <string>

#include "gate/gate_result.h"
#include "source/sources.h"

namespace opcompat {

// Judges the patch in the file `patch_path`, or on standard input for "-". If the project's files
// are on disk, patched yet or not, the result is the same as against a base commit. Without them,
// it is what the hunks alone prove.
GateResult CheckPatch(Sources& sources, const ProjectSpec& spec, const std::string& patch_path);

}  // namespace opcompat
