#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/op_def.pb.h"

namespace opcompat {

// Compares values as TensorFlow does: floats by their bits, and tensors by their elements
// regardless of how those are stored.
bool AttrValuesEqual(const pb::AttrValue& a, const pb::AttrValue& b);

// The value as a person would write it: `3`, `"SAME"`, `[1, 1]`, `float`.
std::string DescribeAttrValue(const pb::AttrValue& value);

// The dtypes of a value that is one dtype or a list of them.
std::vector<pb::DataType> DtypesOfValue(const pb::AttrValue& value);

// A string in quotes, with escapes.
std::string Quoted(std::string_view text);

// The reason why a value is invalid for an attr.
struct ValueFault {
  enum class Kind { kWrongType, kBelowMinimum, kDtypeNotAllowed, kStringNotAllowed };
  Kind kind;
  // The rest of a sentence whose subject is the value: "is 1, below the minimum 2".
  std::string message;
};

// Checks only that `value` is of an attr type such as "int" or "list(type)".
std::optional<ValueFault> FindTypeFault(const pb::AttrValue& value, std::string_view type);

// Checks the type, the minimum and the allowed values.
std::optional<ValueFault> FindValueFault(const pb::AttrValue& value, const pb::AttrDef& attr);

}  // namespace opcompat
