#pragma once

#include <optional>
#include <string>

#include "proto/op_def.pb.h"

namespace opcompat::cross_dtype {

// Why the op must not be run on guessed inputs, or nothing if it may be. A stateless op can still
// abort, or read and write files, so only one that is plainly a function of numbers passes.
std::optional<std::string> FindReasonNotToRun(const pb::OpDef& op);

// False if no inputs or attrs, whoever wrote them, could make one of TensorFlow's own ops reach a
// file, a function or another process. It errs on the side of true.
bool MayReachOutside(const pb::OpDef& op);

// True if the op takes a seed. Its results then differ by dtype.
bool DrawsRandomNumbers(const pb::OpDef& op);

// A bool, a plain integer, one of the four usual floats, or a complex number.
bool IsPlainNumber(pb::DataType dtype);

// The name of the type or type-list attr of an arg, or of the variable that it holds; "" if its
// dtype is fixed.
std::string TypeAttrOf(const pb::OpDef& op, const pb::ArgDef& arg);

}  // namespace opcompat::cross_dtype
