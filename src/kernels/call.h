#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/tensor.h"
#include "proto/op_def.pb.h"

namespace opcompat {

using AttrMap = std::map<std::string, pb::AttrValue, std::less<>>;

pb::AttrValue TypeAttr(pb::DataType value);
pb::AttrValue IntAttr(std::int64_t value);
pb::AttrValue FloatAttr(float value);
pb::AttrValue BoolAttr(bool value);
pb::AttrValue StringAttr(std::string value);
pb::AttrValue IntListAttr(const std::vector<std::int64_t>& values);

// An op with values for its attrs, as a node of a graph has them.
struct OpNode {
  // The OpDef under test. It must outlive the node.
  const pb::OpDef* op = nullptr;
  // An attr that is not here takes its default in `op`.
  AttrMap attrs{};

  // The value, else the default, else null.
  const pb::AttrValue* Find(std::string_view name) const;

  // `absent` is what the op did before it had the attr, and counts only if `op` lacks the attr.
  // These throw InvalidInput if there is no value, or one of another type.
  pb::DataType Type(std::string_view name, std::optional<pb::DataType> absent = {}) const;
  std::int64_t Int(std::string_view name, std::optional<std::int64_t> absent = {}) const;
  float Float(std::string_view name, std::optional<float> absent = {}) const;
  bool Bool(std::string_view name, std::optional<bool> absent = {}) const;
  std::string String(std::string_view name, std::optional<std::string> absent = {}) const;
  // Empty if `op` lacks the attr.
  std::vector<std::int64_t> Ints(std::string_view name) const;

  // What the OpDef promises for these attrs, with lists flattened.
  std::vector<pb::DataType> InputDtypes() const;
  std::vector<pb::DataType> OutputDtypes() const;
};

// One run of an op.
struct OpCall {
  OpNode node{};
  // Lists are flattened, in order.
  std::vector<Tensor> inputs{};
};

// Sets the length attr of a list input from the count of all inputs, unless it has a value.
void InferListLength(OpNode& node, std::size_t input_count);

// A call whose missing type and length attrs are filled in from the inputs.
OpCall MakeCall(const pb::OpDef& op, AttrMap attrs, std::vector<Tensor> inputs);

// The arg of each flattened input or output.
std::vector<const pb::ArgDef*> FlatInputArgs(const OpNode& node);
std::vector<const pb::ArgDef*> FlatOutputArgs(const OpNode& node);

}  // namespace opcompat
