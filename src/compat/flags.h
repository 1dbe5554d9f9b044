#pragma once

#include <string>
#include <vector>

#include "proto/op_def.pb.h"

namespace opcompat {

// The field names of the flags that are set: "is_stateful", "is_commutative".
std::vector<std::string> FlagsOf(const pb::OpDef& op);

}  // namespace opcompat
