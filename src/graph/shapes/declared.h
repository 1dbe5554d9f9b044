#pragma once

#include "graph/graph.h"
#include "kernels/shapes/infer_node.h"

// The shapes and values that a model states outright.
namespace opcompat {

// Infers a node whose op is Const.
NodeShapes InferConstant(ShapeStage stage, const Node& node);

// Returns the shapes that a function was traced with, one for each input arg.
KnownTensors DeclaredArgs(ShapeStage stage, const Body& function);

// Refines the outputs by the node's attr `_output_shapes`, or refuses it, as the import does.
void ApplyOutputShapes(const Node& node, NodeShapes& shapes);

}  // namespace opcompat
