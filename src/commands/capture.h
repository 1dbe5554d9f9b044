#pragma once

#include <string>
#include <vector>

#include "commands/workspace.h"

namespace opcompat {

struct CaptureRequest {
  std::string target{};
  // Python modules to import after TensorFlow.
  std::vector<std::string> modules{};
  std::string output{};
};

// Writes the release file, and returns a description of what it holds.
std::string RunCapture(Workspace& workspace, const CaptureRequest& request);

}  // namespace opcompat
