#pragma once

#include <string>
#include <vector>

#include "model/passes/node_faults.h"
#include "model/target.h"

namespace opcompat {

// Checks dtypes that the op's signature allows against the runtime. Returns a fault for each dtype
// that the release does not have at all or, if it has them all, for a missing CPU kernel.
std::vector<ModelFault> FindRuntimeDtypeFaults(const std::string& op, const DtypeChoice& dtypes,
                                               const Target& target);

}  // namespace opcompat
