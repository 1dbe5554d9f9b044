#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/probe.h"

// These functions run the code of a build, so their paths and names must come from the command line
// alone.
namespace opcompat {

// What a running build reports.
struct Observation {
  // The facts that need no probe.
  pb::ReleaseFacts facts{};
  pb::OpList ops{};
  // Absent if the build cannot list its kernels.
  std::optional<pb::KernelList> kernels{};
  // XLA registers its kernels when it first compiles, so they are listed again after the probes.
  pb::KernelList kernels_after_probes{};
  // What the build writes into a new graph.
  pb::VersionDef versions{};
  // One for each probe.
  std::vector<ProbeOutcome> outcomes{};
};

// Runs a script of data/capture. Throws unless it succeeds and has written the file `result`.
void RunCaptureScript(const std::string& interpreter, const std::string& script,
                      const std::vector<std::string>& arguments, const std::string& result);

// Runs data/capture/inspect_tensorflow.py, which imports `modules` after TensorFlow.
Observation ObservePython(const std::string& interpreter, const std::vector<std::string>& modules,
                          const std::vector<pb::GraphDef>& probes);

// Loads the library in the worker, and then the custom-op libraries `loads`.
Observation ObserveLibrary(const std::string& library, const std::vector<std::string>& loads,
                           const std::vector<pb::GraphDef>& probes);

}  // namespace opcompat
