#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "capture/lite/probe_file.h"
#include "support/program.h"

namespace opcompat {

inline constexpr int kAdd = 0, kFullyConnected = 9, kSoftmax = 25, kGelu = 150;

// A file of one node, whose inputs and output are all like `tensor`.
inline ProbeFile OneNode(const ProbeOp& op, const ProbeTensor& tensor = {},
                         const std::string& custom_options = "") {
  return {.ops = {op},
          .tensors = {tensor, tensor},
          .nodes = {{.inputs = op.code == kAdd ? std::vector{0, 0} : std::vector{0},
                     .outputs = {1},
                     .custom_options = custom_options}}};
}

// Runs `model` on a file of those bytes.
inline ProcessResult RunOnLite(const std::string& bytes, std::vector<std::string> arguments = {}) {
  const TempFolder folder;
  folder.Write("m.tflite", bytes);
  arguments.insert(arguments.begin(), {"model", "m.tflite"});
  return RunOpcompat(arguments, folder.path());
}

inline nlohmann::json LiteReport(const ProbeFile& file, const std::string& against,
                                 std::vector<std::string> arguments = {}) {
  const TempFolder folder;
  arguments.insert(arguments.begin(),
                   {"model", folder.Write("m.tflite", file.Bytes()), "--against", against});
  return RunForJson(arguments);
}

}  // namespace opcompat
