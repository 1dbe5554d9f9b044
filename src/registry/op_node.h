#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// The inputs or attrs are wrong for the op. This is the error that a recorded case can expect.
class InvalidInput : public Error {
 public:
  using Error::Error;
};

// An attr with no default was given no value.
class MissingAttr : public InvalidInput {
 public:
  using InvalidInput::InvalidInput;
};

using AttrMap = std::map<std::string, pb::AttrValue, std::less<>>;

pb::AttrValue TypeAttr(pb::DataType value);
pb::AttrValue IntAttr(std::int64_t value);
pb::AttrValue FloatAttr(float value);
pb::AttrValue BoolAttr(bool value);
pb::AttrValue StringAttr(std::string value);
pb::AttrValue IntListAttr(const std::vector<std::int64_t>& values);

// An op with values for its attrs, like a node of a graph. Every method except Find throws
// InvalidInput if an attr that it needs has no value, or has a value of the wrong type.
struct OpNode {
  // Must outlive the node.
  const pb::OpDef* op = nullptr;
  // An attr that is not listed here takes its default from `op`.
  AttrMap attrs{};

  // Returns the attr's value, else its default, else null.
  const pb::AttrValue* Find(std::string_view name) const;

  // `absent` is returned if `op` does not declare the attr, as an older version of the op may not.
  pb::DataType Type(std::string_view name, std::optional<pb::DataType> absent = {}) const;
  std::int64_t Int(std::string_view name, std::optional<std::int64_t> absent = {}) const;
  float Float(std::string_view name, std::optional<float> absent = {}) const;
  bool Bool(std::string_view name, std::optional<bool> absent = {}) const;
  std::string String(std::string_view name, std::optional<std::string> absent = {}) const;
  // Returns an empty list if `op` does not declare the attr.
  std::vector<std::int64_t> Ints(std::string_view name) const;

  // Returns how many tensors an arg of `op` stands for. A length attr is returned unchecked, so the
  // result can be negative or huge.
  std::int64_t TensorCount(const pb::ArgDef& arg) const;
  // Returns one dtype per tensor for an arg with a list(type) attr, and otherwise the single dtype
  // that all of the arg's tensors share.
  std::vector<pb::DataType> ArgDtypes(const pb::ArgDef& arg) const;

  // Return the dtype of each input or output tensor, with lists flattened.
  std::vector<pb::DataType> InputDtypes() const;
  std::vector<pb::DataType> OutputDtypes() const;
};

// Return the arg that each input or output tensor belongs to, with lists flattened.
std::vector<const pb::ArgDef*> FlatInputArgs(const OpNode& node);
std::vector<const pb::ArgDef*> FlatOutputArgs(const OpNode& node);

}  // namespace opcompat
