#pragma once

#include <string_view>

#include "proto/graph.pb.h"

namespace opcompat {

// From the wire format, with the attrs sorted by name and each name once. A large tensor reads as
// an empty one. Throws MalformedWire.
void ParseNode(std::string_view bytes, pb::NodeDef& node);

// Null if there is none. The node must come from ParseNode.
const pb::AttrValue* FindNodeAttr(const pb::NodeDef& node, std::string_view name);

// Internal ops and attrs, which no op list has.
inline bool IsInternalName(std::string_view name) { return name.starts_with('_'); }

}  // namespace opcompat
