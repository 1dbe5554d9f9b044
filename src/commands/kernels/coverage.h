#pragma once

#include <string>
#include <vector>

#include "commands/kernels/load_list.h"
#include "commands/result.h"
#include "commands/workspace.h"
#include "registry/op_filter.h"

namespace opcompat {

// If `kernels` and `list` are both empty and --ops was not given, the config's values are used. If
// both are still empty, the kernels come from the same source as the ops.
struct CoverageRequest {
  // Source arguments as the user wrote them, such as "src/kernels" or "tf:2.19". See Sources.
  std::vector<std::string> kernels{};
  ListRequest list{};
  OpFilter filter{};
  // Empty for all.
  std::vector<std::string> devices{};
  // Paths of models. If there are any, the question is whether `list` has their ops.
  std::vector<std::string> models{};
};

// Compares what ops declare with their kernels, or with a list of supported ops.
CommandResult RunCoverage(Workspace& workspace, CoverageRequest request);

}  // namespace opcompat
