#pragma once

#include "commands/models/model.h"

namespace opcompat {

// RunModel, for a TFLite file.
CommandResult RunLiteModel(Workspace& workspace, const ModelRequest& request);

}  // namespace opcompat
