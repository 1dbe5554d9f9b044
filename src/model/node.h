#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "proto/graph.pb.h"
#include "registry/op_def.h"

namespace opcompat {

// From the wire format, with the attrs sorted by name and each name once. A large tensor reads as
// an empty one. Throws MalformedWire.
void ParseNode(std::string_view bytes, pb::NodeDef& node);

// Null if there is none. The node must come from ParseNode.
const pb::AttrValue* FindNodeAttr(const pb::NodeDef& node, std::string_view name);

// The node's value of `attr`, or the default. Null if there is none, or none that can be relied on,
// and for a null `attr`.
const pb::AttrValue* ValueOrDefault(const pb::NodeDef& node, const pb::AttrDef* attr);

// How many tensors args stand for on this node; nothing if its attrs do not tell.
std::optional<std::int64_t> CountTensors(const pb::ArgDef& arg, const pb::NodeDef& node,
                                         const AttrIndex& attrs);
std::optional<std::int64_t> CountTensors(const ArgList& args, const pb::NodeDef& node,
                                         const AttrIndex& attrs);

inline bool IsListArg(const pb::ArgDef& arg) {
  return !arg.number_attr().empty() || !arg.type_list_attr().empty();
}

// One tensor, no ref, of a dtype that no attr decides.
inline bool IsFixedTensor(const pb::ArgDef& arg) {
  return arg.type() != pb::DT_INVALID && !IsListArg(arg) && !arg.is_ref();
}

// Whether the node calls the function in its attr `f`.
inline bool IsPartitionedCall(const pb::NodeDef& node) {
  return node.op() == "PartitionedCall" || node.op() == "StatefulPartitionedCall";
}

inline bool IsControlInput(std::string_view input) { return input.starts_with('^'); }

// Internal ops and attrs, which no op list has.
inline bool IsInternalName(std::string_view name) { return name.starts_with('_'); }

}  // namespace opcompat
