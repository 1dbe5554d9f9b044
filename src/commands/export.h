#pragma once

#include <string>
#include <vector>

#include "commands/workspace.h"

namespace opcompat {

struct ExportRequest {
  std::vector<std::string> sources{};
  // Leave out summaries, descriptions and explanations.
  bool drops_prose = false;
};

// The entries of all the sources, sorted by op. Throws if two sources disagree on an op.
pb::OpList RunExport(Workspace& workspace, const ExportRequest& request);

}  // namespace opcompat
