#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Names what a node asks of a TFLite kernel. Probes and real nodes get their names from the same
// functions, and release files store the keys of the probes that failed.
namespace opcompat {

struct LiteOperand {
  int type = 0;
  // 0 if it is not quantized, and more than 1 if it is so along an axis.
  std::size_t scales = 0;
  std::span<const int> shape{};
};

struct LiteKernelUse {
  // "q9,2>q9" for quantized INT8 and INT32 inputs and a quantized INT8 output.
  std::string key{};
  // "quantized INT8 and INT32 to quantized INT8", or "INT64" if all the types are equal.
  std::string words{};
  // Set if the key covers nodes that a kernel treats differently. The failure of its probe then
  // shows that they all fail only if the probe with this key fails too.
  std::string easiest_key{};
};

// The operands of a node, without the optional ones that it omits.
struct LiteOperands {
  std::vector<LiteOperand> inputs{}, outputs{};

  // Whether the inputs are broadcast to an output of more than four dimensions, which many kernels
  // cannot do.
  bool BroadcastsBeyondFourDimensions() const;

  // The distinct types, in order.
  LiteKernelUse ByTypes() const;
  // The types, the rank of the inputs, and whether two inputs differ in shape.
  LiteKernelUse ByRank() const;
  // The types, and whether the weights, which are the second input, have one scale for several
  // channels or a scale for each. Returns nullopt if they have neither.
  std::optional<LiteKernelUse> ByScales() const;
};

}  // namespace opcompat
