#pragma once

#include <string>
#include <vector>

#include "model/node_faults.h"
#include "model/target.h"

namespace opcompat {

// For dtypes that the op's signature allows: those that the release does not have at all, or else
// the lack of a CPU kernel for them.
std::vector<ModelFault> FindRuntimeDtypeFaults(const std::string& op, const DtypeChoice& dtypes,
                                               const Target& target);

}  // namespace opcompat
