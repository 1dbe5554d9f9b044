#pragma once

#include "model/target.h"
#include "model/verdict.h"

namespace opcompat {

// Returns what a fault at that site of `graph` does to one loader of the target.
Effect EffectOn(Loader loader, const ModelFault& fault, const Site& site, const Model& model,
                const Graph& graph, const Target& target);

}  // namespace opcompat
