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
  // The names of the modes to run it in.
  std::vector<std::string> modes{};
  // The device to run on, and the plug-ins that add devices.
  std::string device{};
  std::vector<std::string> plugins{};
  // Globs for the ops that may run although they take strings or resources, or have state.
  std::vector<std::string> allowed_ops{};
  // A second library to compare `runtime` with, and the custom-op libraries to load into it. A
  // problem that the baseline also has is marked pre-existing.
  std::string baseline{};
  std::vector<std::string> baseline_loads{};
  // If this is empty, the baseline gets `plugins`.
  std::vector<std::string> baseline_plugins{};
  // Files of recorded cases, to run instead of generated ones.
  std::vector<std::string> case_files{};
};

// Runs each op in each dtype that it allows, and judges the results.
CommandResult RunVerify(Workspace& workspace, VerifyRequest request);

// The generated cases, as the text of a case file.
std::string RunEmitCases(Workspace& workspace, const VerifyRequest& request);

}  // namespace opcompat
