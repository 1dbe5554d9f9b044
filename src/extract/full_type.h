#pragma once

#include "extract/constants.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// Does to `op` what the argument of its SetTypeConstructor would. Throws unless that is a call of
// one of TensorFlow's `full_type` constructors.
void ApplyTypeConstructor(Tokens constructor, Constants& constants, pb::OpDef& op);

}  // namespace opcompat
