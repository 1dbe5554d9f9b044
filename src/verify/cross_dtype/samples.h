#pragma once

#include <string>

#include "verify/cross_dtype/dtype_probe.h"

namespace opcompat::cross_dtype {

// Finds inputs that the op accepts, and gives each dtype of `attr` that has a kernel an entry in
// the probe: the call in that dtype, or why there is none.
void FindSamples(const pb::OpDef& op, const std::string& attr, DtypeProbe& probe);

// Returns the dtype that the call has for `attr`, or the op's first dtype if `attr` is "".
pb::DataType DtypeIn(const OpCall& call, const std::string& attr);

}  // namespace opcompat::cross_dtype
