#pragma once

#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"
#include "registry/op_filter.h"

namespace opcompat {

// With neither `kernels` nor `list`, the config's are used, or else the kernels beside the ops.
struct CoverageRequest {
  // Source spellings.
  std::vector<std::string> kernels{};
  std::string list{};
  OpFilter filter{};
  // Empty for all.
  std::vector<std::string> devices{};
  // Name the ops of these models that `list` lacks.
  std::vector<std::string> models{};
};

// Compares what ops declare with their kernels, or with a list of supported ops.
CommandResult RunCoverage(Workspace& workspace, CoverageRequest request);

}  // namespace opcompat
