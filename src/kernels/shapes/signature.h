#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/shapes/rule_context.h"

// A signature states an op's shapes in the manner of NumPy's generalized ufuncs, with a pattern for
// each arg: "[n,4] [n] [] -> [?]". docs/model-shapes.md explains the notation.
namespace opcompat::kernels {

// One size, or with `is_run` any number of sizes.
struct SizePattern {
  enum class Kind { kAny, kNumber, kName, kAttr };
  Kind kind = Kind::kAny;
  bool is_run = false;
  std::int64_t number = 0;
  std::string_view name{};
};

using ShapePattern = std::vector<SizePattern>;

struct ArgPattern {
  // A scalar fits too.
  bool may_be_scalar = false;
  std::optional<ShapePattern> shape{};
  // What a handle holds.
  std::optional<ShapePattern> contents{};
  // The integers that an input holds.
  std::optional<ShapePattern> values{};
  // `values` also reads a vector of which only some elements are known.
  bool reads_partly_known = false;
  // For an output: the input arg that it copies.
  std::optional<int> copied_input{};
};

struct Signature {
  std::vector<ArgPattern> inputs{};
  // Absent if the text has no arrow.
  std::optional<std::vector<ArgPattern>> outputs{};
};

// `text` must outlive the result. Throws Error if it is malformed.
Signature ParseSignature(std::string_view text);

// Returns the flattened outputs. Throws InvalidInput if an input does not fit its pattern.
KnownTensors ApplySignature(const Signature& signature, const RuleContext& context);

}  // namespace opcompat::kernels
