#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "proto/release.pb.h"

// Measures the TFLite interpreter of a Python package with small files.
namespace opcompat {

struct LiteProbe {
  // How far the interpreter takes the file. To run it is to allocate its tensors and invoke it.
  enum class Steps { kOpen, kRun, kReadOutput };
  std::string file{};
  Steps steps = Steps::kOpen;
};

// After a crash, all is false or empty.
struct LiteOutcome {
  bool opens = false, runs = false;
  std::string message{};
  // The elements of the output, separated by spaces.
  std::string output{};
};

// Some probes, and the conclusion that follows from an outcome for each.
struct LiteExperiment {
  std::vector<LiteProbe> probes{};
  std::function<void(std::span<const LiteOutcome>, pb::LiteInterpreter&)> conclude{};
};

// Which ops, versions and tensor types the interpreter has, and which parts of the format it reads.
std::vector<LiteExperiment> LiteFormatExperiments();
// Which nodes its kernels refuse or compute wrongly. They need the conclusions of those above.
std::vector<LiteExperiment> LiteKernelExperiments();

// Runs data/capture/inspect_tflite.py. Returns nullopt if the interpreter does not even open a
// valid file, so that nothing can be concluded.
std::optional<pb::LiteInterpreter> MeasureLiteInterpreter(const std::string& python);

}  // namespace opcompat
