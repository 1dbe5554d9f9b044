#pragma once

#include <string>

#include "model/passes/node_faults.h"

namespace opcompat {

// Checks nodes whose dtypes the op's signature allows. The release must have those dtypes, and a
// kernel that takes them on a device where the nodes can be placed.
void AddKernelFaults(const std::string& op, const KernelRequest& request, const NodesBySite& sites,
                     const Target& target, FaultSink& faults);

}  // namespace opcompat
