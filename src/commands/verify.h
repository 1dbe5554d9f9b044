#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"
#include "registry/op_filter.h"

namespace opcompat {

struct VerifyRequest {
  OpFilter filter{};
  std::uint32_t seed = 0;
  bool is_thorough = false;
  // A TensorFlow library whose kernels are run. Empty for the reference kernels.
  std::string runtime{};
  // A second library to compare `runtime` with, and the custom-op libraries to load into it. A
  // problem that the baseline also has is marked pre-existing.
  std::string baseline{};
  std::vector<std::string> baseline_loads{};
  // Files of recorded cases, to run instead of generated ones.
  std::vector<std::string> case_files{};
};

// Runs each op in each dtype that it allows, and judges the results.
CommandResult RunVerify(Workspace& workspace, const VerifyRequest& request);

// The generated cases, as the text of a case file.
std::string RunEmitCases(Workspace& workspace, const VerifyRequest& request);

}  // namespace opcompat
