#pragma once

#include <string>
#include <vector>

#include "kernels/call.h"

namespace opcompat::cross_dtype {

// Nodes of `op` with `dtype` for the type attr `attr`, and a plausible value for every other attr
// that has no default. They differ in their other type attrs, the likeliest to have a kernel
// first. There are none if some attr cannot be guessed. `attr` is "" for an op with no type attr.
std::vector<OpNode> GuessNodes(const pb::OpDef& op, const std::string& attr, pb::DataType dtype);

// A float or complex dtype.
bool IsInexact(pb::DataType dtype);

}  // namespace opcompat::cross_dtype
