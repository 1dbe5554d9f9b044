#pragma once

#include <optional>
#include <string>

#include "proto/op_def.pb.h"

namespace opcompat::cross_dtype {

// Why the op must not be run on guessed inputs, or nothing if it may be. A stateless op can still
// abort, or read and write files, so only one that is plainly a function of numbers passes.
std::optional<std::string> FindReasonNotToRun(const pb::OpDef& op);

// A bool, a plain integer, one of the four usual floats, or a complex number.
bool IsPlainNumber(pb::DataType dtype);

// The name of the type or type-list attr of an arg; "" if its dtype is fixed.
const std::string& TypeAttrOf(const pb::ArgDef& arg);

}  // namespace opcompat::cross_dtype
