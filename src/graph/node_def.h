#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <unordered_map>

#include "proto/graph.pb.h"
#include "registry/op_def.h"

namespace opcompat {

inline constexpr std::size_t kLargestParsedWhole = 4096;

// Parses a node from the wire format, sorts its attrs by name and drops repeated ones. To save
// memory, a tensor of more than kLargestParsedWhole bytes keeps only its dtype and shape, and a
// longer string keeps only its start. Throws MalformedWire.
void ParseNode(std::string_view bytes, pb::NodeDef& node);

// Returns null if the node has no such attr. The node must come from ParseNode.
const pb::AttrValue* FindNodeAttr(const pb::NodeDef& node, std::string_view name);
// The same, but gives an empty value instead of null.
const pb::AttrValue& AttrOrEmpty(const pb::NodeDef& node, std::string_view name);

// Returns the node's value of `attr`, or else its default. Returns null if `attr` is null, if there
// is no value, or if the value is a placeholder or has the wrong type.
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

// Returns true for an arg that is a single tensor of a fixed dtype, and not a ref.
inline bool IsFixedTensor(const pb::ArgDef& arg) {
  return arg.type() != pb::DT_INVALID && !IsListArg(arg) && !arg.is_ref();
}

// Whether the node calls the function in its attr `f`.
inline bool IsPartitionedCall(const pb::NodeDef& node) {
  return node.op() == "PartitionedCall" || node.op() == "StatefulPartitionedCall";
}

}  // namespace opcompat
