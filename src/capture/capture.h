#pragma once

#include <string>
#include <vector>

#include "proto/release.pb.h"
#include "source/sources.h"

namespace opcompat {

// Capturing runs the target's code, so all of this must come from the command line alone.
struct CaptureTarget {
  // A Python interpreter, the folder of an environment, "installed", a library, or a source tree.
  std::string spelling{};
  // For Python: the modules to import after TensorFlow.
  std::vector<std::string> modules{};
  // For a library: the custom-op libraries to load into it.
  std::vector<std::string> loads{};
};

// Throws if the target is none of those, or has no TensorFlow.
pb::ReleaseRecord Capture(const CaptureTarget& target, Sources& sources);

// The same for an interpreter, which is looked up on PATH if its name has no slash.
pb::ReleaseRecord CapturePython(const std::string& interpreter,
                                const std::vector<std::string>& modules);

}  // namespace opcompat
