#pragma once

#include "graph/shapes/run_shapes.h"
#include "model/index/graph_index.h"
#include "model/target.h"

namespace opcompat {

// The shapes that a graph has when it runs. They are inferred once for all targets, with the op
// signatures of the newest measured release.
struct GraphShapes {
  GraphShapes(const GraphIndex& index, Targets& targets);

  Wiring wiring;
  RunShapes run;
};

}  // namespace opcompat
