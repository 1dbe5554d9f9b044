#include <array>
#include <utility>

#include "base/text.h"
#include "capture/lite/kernel_probe.h"

namespace opcompat {
namespace {

// Every input is 1, and there are as many channels in as out.
constexpr int kProbeChannels = 8;

struct WeightedOp {
  int code;
  std::vector<int> input, weights;
  // The axis of the weights that has the output's channels.
  int axis;
  // The number of products in one element of the output.
  int terms;
  ProbeNode node;
};

struct QuantizationScheme {
  std::string_view data, bias;
};

std::vector<WeightedOp> WeightedOps() {
  constexpr int kSize = kProbeChannels;
  constexpr std::int8_t kSame = 0;
  const std::vector<int> image{1, 1, 1, kSize}, filter{kSize, 1, 1, kSize};
  // The tensors are the input, the weights, the bias, the output's shape and the output.
  const auto node = [](std::vector<int> inputs, std::uint8_t kind,
                       decltype(ProbeNode::options) options) {
    return ProbeNode{0, std::move(inputs), {4}, kind, std::move(options)};
  };
  constexpr int kConv = 3, kDepthwise = 4, kFullyConnected = 9, kTransposeConv = 67;
  return {{kConv, image, filter, 0, kSize, node({0, 1, 2}, 1, {kSame, 1, 1})},
          {kDepthwise, image, image, 3, 1, node({0, 1, 2}, 2, {kSame, 1, 1, 1})},
          {kFullyConnected, {1, kSize}, {kSize, kSize}, 0, kSize, node({0, 1, 2}, 8, {})},
          {kFullyConnected, {1, kSize}, {kSize, kSize}, 0, kSize, node({0, 1, -1}, 8, {})},
          {kTransposeConv, image, filter, 0, kSize, node({3, 1, 0, 2}, 49, {kSame, 1, 1})},
          {kTransposeConv, image, filter, 0, kSize, node({3, 1, 0}, 49, {kSame, 1, 1})}};
}

LiteKernelProbe WeightScaleProbe(const WeightedOp& op, const QuantizationScheme& scheme,
                                 bool is_per_channel) {
  const auto type = [](std::string_view name) { return LiteTypeNamed(name).value(); };
  const bool is_hybrid = scheme.data == "FLOAT32";
  // Weights of 8 with these scales make each product 2 or 4, and keep each multiplier below 1.
  std::vector<float> scales;
  std::vector<std::string> output;
  for (int channel = 0; channel < kProbeChannels; ++channel) {
    const int product = is_per_channel && channel % 2 == 1 ? 4 : 2;
    scales.push_back(static_cast<float>(product) / 8);
    output.push_back(std::to_string(product * op.terms));
  }
  if (!is_per_channel) scales.resize(1);
  const ProbeTensor data{.type = type(scheme.data),
                         .shape = op.input,
                         .scales = is_hybrid ? std::vector<float>() : std::vector{1.0F}};
  const ProbeTensor weights{.type = type("INT8"),
                            .shape = op.weights,
                            .data = std::string(std::size_t{kProbeChannels} * op.terms, 8),
                            .scales = scales,
                            .axis = op.axis};
  const std::size_t bias_bytes = FindLiteType(type(scheme.bias))->bytes;
  const ProbeTensor bias{.type = type(scheme.bias),
                         .shape = {kProbeChannels},
                         .data = std::string(kProbeChannels * bias_bytes, 0),
                         .scales = is_hybrid ? std::vector<float>() : scales};
  const ProbeTensor shape{.type = type("INT32"),
                          .shape = {4},
                          .data = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, kProbeChannels, 0, 0, 0}};
  LiteKernelProbe probe{.file = {.ops = {{op.code}},
                                 .tensors = {data, weights, bias, shape, data},
                                 .nodes = {op.node}},
                        .output = Join(output, " ")};
  probe.key = probe.file.Operands().ByScales().value().key;
  return probe;
}

}  // namespace

std::vector<LiteKernelProbe> WeightScaleProbes() {
  constexpr std::array<QuantizationScheme, 3> kSchemes{
      {{"INT8", "INT32"}, {"INT16", "INT64"}, {"FLOAT32", "FLOAT32"}}};
  std::vector<LiteKernelProbe> probes;
  for (const WeightedOp& op : WeightedOps()) {
    for (const QuantizationScheme& scheme : kSchemes) {
      for (const bool is_per_channel : {false, true}) {
        probes.push_back(WeightScaleProbe(op, scheme, is_per_channel));
      }
    }
  }
  return probes;
}

}  // namespace opcompat
