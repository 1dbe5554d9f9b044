#pragma once

#include "model/judge.h"

namespace opcompat {

ModelFault FaultOf(const Flaw& flaw);

// Adds what is wrong with the graph's versions and its library, apart from any one op.
void AddGraphFaults(const Graph& graph, const Target& target, ModelVerdict& verdict);

}  // namespace opcompat
