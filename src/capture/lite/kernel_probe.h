#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "capture/lite/probe_file.h"

namespace opcompat {

// A file of one node, which tests the kernel of its op.
struct LiteKernelProbe {
  ProbeFile file{};
  // What the record says if the probe fails. See release/lite_kernel.h.
  std::string key{};
  // The right output, as LiteOutcome gives it. If it is empty, the node only has to run.
  std::string output{};
};

// The probes of data/capture/tflite-kernels.tsv.
std::vector<LiteKernelProbe> TabledKernelProbes();

// The keys of that table's probes, for each of these op codes that has any.
std::map<int, std::set<std::string>> ProbedKernelKeys(const std::set<int>& codes);

// Probes of the ops that have quantized weights, with one scale and with a scale for each channel.
// A kernel that expects the other kind runs, but gives zeros or reads past its scales.
std::vector<LiteKernelProbe> WeightScaleProbes();

}  // namespace opcompat
