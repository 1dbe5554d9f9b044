#pragma once

#include "extract/evaluate/constants.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// Applies the argument of a SetTypeConstructor call to `op`. Throws unless that argument is a call
// of one of TensorFlow's `full_type` constructors.
void ApplyTypeConstructor(Tokens constructor, Constants& constants, pb::OpDef& op);

}  // namespace opcompat
