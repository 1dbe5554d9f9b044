#pragma once

#include <string>

#include "commands/kernels/load_list.h"
#include "commands/models/model.h"

namespace opcompat {

struct ConvertRequest {
  // The model, and in `against` the runtimes to convert it for.
  ModelRequest model{};
  // A converter's list, which must have the ops of the result. Its path may be empty.
  ListRequest list{};
  std::string output{};
  bool is_dry_run = false;
  // True to write the model even if some target still cannot use it.
  bool allows_partial = false;
};

// Rewrites a model so that the runtimes can use it, and judges the result.
CommandResult RunConvert(Workspace& workspace, const ConvertRequest& request);

}  // namespace opcompat
