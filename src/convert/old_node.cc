#include "convert/old_node.h"

#include "graph/node_def.h"
#include "model/inert_attrs.h"
#include "model/producer.h"

namespace opcompat {

const pb::AttrValue& OldNode::Attr(std::string_view name) const {
  const pb::AttrValue* value = Read(name).Find(name);
  if (value == nullptr) throw Declined("attr '{}' is missing", name);
  return *value;
}

void OldNode::RequireAllAttrsRead() const {
  const std::set<std::string_view> of_args = AttrsOfArgs(*node_.op);
  for (const auto& [name, value] : node_.attrs) {
    // The builder checks the dtypes and the number of the outputs.
    if (read_.contains(name) || of_args.contains(name) || IsInertAttr(op(), name)) continue;
    const pb::AttrDef* attr = FindAttr(*node_.op, name);
    if (attr == nullptr || !attr->has_default_value() ||
        !IsAtDefault(value, attr->default_value())) {
      throw Declined("attr '{}' is not at its default, and older ops cannot express it", name);
    }
  }
}

}  // namespace opcompat
