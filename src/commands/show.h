#pragma once

#include <string>

#include "commands/workspace.h"
#include "history/lite_history.h"
#include "history/timeline.h"

namespace opcompat {

// Returns an op's changes over the project's history, or over the bundled releases if there is no
// project.
Timeline RunShow(Workspace& workspace, const std::string& op);

// Whether `op` is a name such as "tflite:CONV_2D".
bool NamesLiteOp(const std::string& op);
// Returns such an op's versions in the bundled releases, and in a release file that --ops names.
LiteTimeline RunShowLiteOp(Workspace& workspace, const std::string& op);

}  // namespace opcompat
