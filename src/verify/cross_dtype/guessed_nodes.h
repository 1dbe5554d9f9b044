#pragma once

#include <string>
#include <vector>

#include "kernels/call.h"

namespace opcompat::cross_dtype {

// Nodes of `op` with `dtype` for the type attr `attr`, and a plausible value for every other attr
// that has no default. They differ in their other type attrs, the likeliest to have a kernel
// first. There are none if some attr cannot be guessed. `attr` is "" for an op with no type attr.
// The attrs in `stated` keep their values, except for `attr` itself.
std::vector<OpNode> GuessNodes(const pb::OpDef& op, const std::string& attr, pb::DataType dtype,
                               const AttrMap& stated);

}  // namespace opcompat::cross_dtype
