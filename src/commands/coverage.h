#pragma once

#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"
#include "registry/op_filter.h"

namespace opcompat {

// If `kernels` and `list` are both empty, the config's values are used. If it has none, the kernels
// come from the same source as the ops.
struct CoverageRequest {
  // Sources as the user writes them; see Sources.
  std::vector<std::string> kernels{};
  std::string list{};
  OpFilter filter{};
  // Empty for all.
  std::vector<std::string> devices{};
  // Paths of models. Any op that they use and that `list` lacks is reported.
  std::vector<std::string> models{};
};

// Compares what ops declare with their kernels, or with a list of supported ops.
CommandResult RunCoverage(Workspace& workspace, CoverageRequest request);

}  // namespace opcompat
