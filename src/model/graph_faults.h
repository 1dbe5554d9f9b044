#pragma once

#include "model/judge.h"

namespace opcompat {

ModelFault AsModelFault(const StructureFault& fault);

// Adds the faults of the graph's versions, its function library and its unknown fields.
void AddGraphFaults(const Graph& graph, const Target& target, ModelVerdict& verdict);

}  // namespace opcompat
