#pragma once

#include "graph/graph.h"
#include "graph/read/body_linker.h"

namespace opcompat {

// Reads all that the MetaGraphDef in `graph.bytes` has besides its GraphDef. `main` must have
// linked the main graph.
void ReadMetaGraph(const BodyLinker& main, Graph& graph);

}  // namespace opcompat
