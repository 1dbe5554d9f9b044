#pragma once

#include <optional>
#include <string_view>

#include "graph/graph.h"

// Reads from the file what a node's form leaves out. Each call scans the node's fields.
namespace opcompat {

// Returns the AttrEntry of that name in the wire format, or "" if the node has none.
std::string_view AttrEntryBytes(const Node& node, std::string_view name);

// Returns the whole value of an attr, such as `_output_shapes`, or nullopt if the node has none.
std::optional<pb::AttrValue> ReadAttr(const Node& node, std::string_view name);

// Returns the tensor in the attr `value`, or nullopt if there is none. If its encoding is larger
// than `max_bytes`, the result has only the dtype and the shape, and `has_elements` is false.
struct NodeConstant {
  pb::TensorProto tensor{};
  bool has_elements = false;
};
std::optional<NodeConstant> ReadConstant(const Node& node, std::size_t max_bytes);

}  // namespace opcompat
