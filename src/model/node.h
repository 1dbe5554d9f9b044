#pragma once

#include <set>
#include <string_view>
#include <unordered_map>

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

// Returns the names of the attrs that decide the dtypes and lengths of the op's inputs and outputs.
std::set<std::string_view> AttrsOfArgs(const pb::OpDef& op);

// Finds attrs by name in any number of ops, indexing each op once. The ops must outlive it.
class AttrFinder {
 public:
  // Returns null if `op` has no such attr.
  const pb::AttrDef* Find(const pb::OpDef& op, std::string_view name) {
    return indexes_.try_emplace(&op, op).first->second.Find(name);
  }

 private:
  std::unordered_map<const pb::OpDef*, AttrIndex> indexes_;
};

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
