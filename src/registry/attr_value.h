#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "proto/op_def.pb.h"

namespace opcompat {

// Equality as TensorFlow has it: floats by their bits, and a tensor by its elements however they
// are stored.
bool AttrValuesEqual(const pb::AttrValue& a, const pb::AttrValue& b);

// The value as a person would write it: `3`, `"SAME"`, `[1, 1]`, `float`.
std::string DescribeAttrValue(const pb::AttrValue& value);

// A string in quotes, with escapes.
std::string Quoted(std::string_view text);

// Why a value does not suit an attr.
struct ValueFault {
  enum class Kind { kWrongType, kBelowMinimum, kDtypeNotAllowed, kStringNotAllowed };
  Kind kind;
  // Reads on from the value's name: "is below the minimum 2".
  std::string message;
};

// Checks only that `value` is of an attr type such as "int" or "list(type)".
std::optional<ValueFault> FindTypeFault(const pb::AttrValue& value, std::string_view type);

// Checks the type, the minimum and the allowed values.
std::optional<ValueFault> FindValueFault(const pb::AttrValue& value, const pb::AttrDef& attr);

}  // namespace opcompat
