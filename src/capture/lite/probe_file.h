#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "release/lite_kernel.h"
#include "release/lite_types.h"

// Writes small TFLite files.
namespace opcompat {

struct ProbeTensor {
  int type = 0;
  std::vector<int> shape{1};
  // A tensor with no data is an input of the subgraph, unless a node writes it.
  std::string data{};
  // True if the data comes after the FlatBuffer, as in a file of more than 2 GiB.
  bool is_outside = false;
  std::vector<float> scales{};
  std::int64_t zero_point = 0;
  // The axis along which there are several scales.
  int axis = 0;
};

struct ProbeOp {
  int code = 0;
  int version = 1;
  std::string custom_name{};
  // By default, the byte that a converter writes for `code`.
  std::optional<int> short_code{};
};

struct ProbeNode {
  // Positions in ProbeFile::ops and ProbeFile::tensors. An input may be -1.
  unsigned op = 0;
  std::vector<int> inputs{}, outputs{};
  // The number of the options' table type, or 0, and the table's fields in order.
  std::uint8_t options_kind = 0;
  std::vector<std::variant<std::int8_t, std::int32_t, float>> options{};
  std::string custom_options{};
};

struct ProbeFile {
  std::vector<ProbeOp> ops{};
  // The last tensor is the subgraph's output.
  std::vector<ProbeTensor> tensors{ProbeTensor{}};
  std::vector<ProbeNode> nodes{};
  // The subgraph is written this many times.
  int subgraphs = 1;
  unsigned schema_version = kLiteSchemaVersion;
  // Left out if it is empty.
  std::string min_runtime_version{};

  std::string Bytes() const;
  // Those of the first node. They point into the file.
  LiteOperands Operands() const;
};

// The custom options of a Flex op, given its op and its NodeDef in the wire format.
std::string FlexOptions(const std::string& op, const std::string& node_def);
// Custom options that set nothing.
std::string EmptyCustomOptions();

}  // namespace opcompat
