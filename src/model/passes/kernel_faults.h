#pragma once

#include <string>

#include "model/passes/node_faults.h"

namespace opcompat {

// The runtime replaces this op with others before it looks for kernels.
inline bool NeedsNoKernel(std::string_view op) { return op == "AccumulateNV2"; }

// Checks nodes whose dtypes the op's signature allows. The release must have those dtypes, and a
// kernel that takes them on a device where the nodes can be placed.
void AddKernelFaults(const std::string& op, const KernelRequest& request, const NodesBySite& sites,
                     const Target& target, FaultSink& faults);

}  // namespace opcompat
