#pragma once

#include "kernels/partial_shape.h"
#include "proto/graph.pb.h"
#include "registry/op_node.h"

// The parts of a node that is written into a graph.
namespace opcompat {

pb::AttrValue ShapeAttr(const PartialShape& shape);
pb::AttrValue TensorAttr(const Tensor& value);

// Returns every attr of the node that has a value or a default.
AttrMap AttrsWithDefaults(const OpNode& node);

// Adds the attrs in the order of their names.
void SetNodeAttrs(pb::NodeDef& node, const AttrMap& attrs);

}  // namespace opcompat
