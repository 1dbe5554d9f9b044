#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "proto/graph.pb.h"
#include "release/lite_types.h"

// A TFLite file without its weights. Every string_view points into the file's bytes.
namespace opcompat {

// An entry of the file's table of ops. An interpreter looks up each one, even if no node uses it.
struct LiteOpCode {
  int code = 0;
  // The code as old interpreters read it.
  int short_code = 0;
  int version = 1;
  // Empty unless the op is a custom op or a Flex op.
  std::string_view custom_name{};

  bool is_custom() const { return code == kLiteCustomCode; }
  // A Flex op is a TensorFlow op, which a delegate runs with TensorFlow's kernel.
  bool is_flex() const { return is_custom() && custom_name.starts_with("Flex"); }
};

struct LiteTensor {
  std::string_view name{};
  int type = 0;
  // -1 stands for a size that is not fixed. It is empty for a scalar, and if the rank is unknown.
  std::vector<int> shape{};
  // The number of its scales: 0 if it is not quantized, and more than 1 if it is so along an axis.
  std::size_t scales = 0;
  // True for a scheme of quantization other than scales and zero points.
  bool has_other_quantization = false;
  // Empty unless it is a constant. Reading a large one would load weights.
  std::string_view data{};
  bool is_variable = false;
  // True if its data comes after the FlatBuffer.
  bool is_outside = false;
};

struct LiteNode {
  // A position in LiteModel::ops.
  std::size_t op = 0;
  // Positions in the subgraph's tensors. An optional one that the node omits is left out.
  std::vector<int> inputs{}, outputs{};
  // A position in LiteModel::flex_nodes, or -1.
  int flex_node = -1;
  bool has_options = false;
  // True if its custom options come after the FlatBuffer.
  bool is_outside = false;
};

struct LiteSubgraph {
  std::string_view name{};
  std::vector<LiteTensor> tensors{};
  std::vector<LiteNode> nodes{};

  // False for a subgraph that only TFLite's own benchmark runs. An interpreter still opens it.
  bool CanRun() const { return !name.starts_with("VALIDATION:"); }
};

struct LiteModel {
  // How messages name the file.
  std::string label{};
  unsigned schema_version = 0;
  std::vector<LiteOpCode> ops{};
  std::vector<LiteSubgraph> subgraphs{};
  std::vector<pb::NodeDef> flex_nodes{};
  // Each of these is empty if the file does not say.
  std::string tensorflow_version{};
  std::string_view min_runtime_version{}, description{};
};

// Whether the file is named like a TFLite file, or is a regular file that starts like one.
bool IsLiteFile(const std::string& path);

// `bytes` must be aligned to 8, and outlive the result. Throws if the file is damaged, so every
// position in the result is valid.
LiteModel ReadLiteModel(std::string_view bytes, const std::string& label);

}  // namespace opcompat
