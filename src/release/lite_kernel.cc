#include "release/lite_kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "release/lite_types.h"

namespace opcompat {
namespace {

// Higher ranks share the key of this one.
constexpr std::size_t kHighestLiteRank = 7;

// A wider integer with a scale is a bias, and converters differ in giving it one.
bool IsQuantizedOperand(const LiteOperand& operand) {
  const LiteType* type = FindLiteType(operand.type);
  return operand.scales > 0 && type != nullptr && type->bytes <= 2 &&
         type->name.find("INT") != std::string::npos;
}

struct DistinctLiteTypes {
  explicit DistinctLiteTypes(const std::vector<LiteOperand>& operands) {
    for (const LiteOperand& operand : operands) {
      const bool is_quantized = IsQuantizedOperand(operand);
      const std::string key = (is_quantized ? "q" : "") + std::to_string(operand.type);
      if (std::ranges::count(keys, key) > 0) continue;
      keys.push_back(key);
      words.push_back((is_quantized ? "quantized " : "") + LiteTypeName(operand.type));
    }
  }

  std::vector<std::string> keys, words;
};

bool HasOneElement(const LiteOperand& operand) {
  return std::ranges::all_of(operand.shape, [](int size) { return size == 1; });
}

// Whether the shape of `bias`, apart from leading ones, is the end of the other's.
bool IsBiasOf(const LiteOperand& bias, const LiteOperand& other) {
  std::span<const int> sizes = bias.shape;
  while (!sizes.empty() && sizes.front() == 1) sizes = sizes.subspan(1);
  return sizes.size() <= other.shape.size() &&
         std::ranges::equal(sizes, other.shape.last(sizes.size()));
}

}  // namespace

bool LiteOperands::BroadcastsBeyondFourDimensions() const {
  if (inputs.size() < 2 || outputs.size() != 1 || outputs[0].shape.size() <= 4) return false;
  const std::span<const int> result = outputs[0].shape;
  const auto fits = [&](const LiteOperand& input) {
    return input.shape.size() <= result.size() &&
           std::ranges::equal(input.shape, result.last(input.shape.size()),
                              [](int size, int wanted) { return size == 1 || size == wanted; });
  };
  const auto differs = [&](const LiteOperand& input) {
    return !std::ranges::equal(input.shape, result);
  };
  return std::ranges::all_of(inputs, fits) && std::ranges::any_of(inputs, differs);
}

LiteKernelUse LiteOperands::ByTypes() const {
  const DistinctLiteTypes from(inputs), to(outputs);
  return {Join(from.keys, ",") + ">" + Join(to.keys, ","),
          JoinWithAnd(from.words) + (from.keys == to.keys ? "" : " to " + JoinWithAnd(to.words))};
}

LiteKernelUse LiteOperands::ByRank() const {
  std::size_t rank = 0;
  for (const LiteOperand& input : inputs) rank = std::max(rank, input.shape.size());
  LiteKernelUse use = ByTypes();
  use.key += fmt::format("@{}", std::min(rank, kHighestLiteRank));
  use.words += " in " + Count(rank, "dimension");
  if (inputs.size() != 2 || inputs[0].type != inputs[1].type ||
      std::ranges::equal(inputs[0].shape, inputs[1].shape)) {
    return use;
  }
  // Kernels have shortcuts for a scalar and for a bias, and some for other shapes too.
  if (std::ranges::any_of(inputs, HasOneElement)) {
    use.key += "s";
  } else if (IsBiasOf(inputs[0], inputs[1]) || IsBiasOf(inputs[1], inputs[0])) {
    use.key += "b";
  } else {
    use.easiest_key = use.key + "b";
    use.key += "u";
  }
  use.words += " with unequal shapes";
  return use;
}

std::optional<LiteKernelUse> LiteOperands::ByScales() const {
  if (inputs.size() < 2 || !IsQuantizedOperand(inputs[1]) || outputs.empty()) return std::nullopt;
  const bool is_per_channel = inputs[1].scales > 1;
  if (!is_per_channel && (outputs[0].shape.empty() || outputs[0].shape.back() == 1)) {
    return std::nullopt;
  }
  LiteKernelUse use = ByTypes();
  use.key += is_per_channel ? "@channel" : "@tensor";
  use.words += is_per_channel ? " with per-channel weights" : " with per-tensor weights";
  return use;
}

}  // namespace opcompat
