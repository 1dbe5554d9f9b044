#include "graph/node_values.h"

#include "graph/file/wire.h"

namespace opcompat {

std::string_view AttrEntryBytes(const Node& node, std::string_view name) {
  std::string_view entry;
  for (WireFields fields(node.bytes); const std::optional<WireField> field = fields.Next();) {
    if (field->Is(pb::NodeDef::kAttrFieldNumber) &&
        LastPayload(field->payload, pb::AttrEntry::kKeyFieldNumber) == name) {
      entry = field->payload;
    }
  }
  return entry;
}

std::optional<pb::AttrValue> ReadAttr(const Node& node, std::string_view name) {
  const std::string_view entry = AttrEntryBytes(node, name);
  if (entry.empty()) return std::nullopt;
  pb::AttrValue value;
  MergeWire(LastPayload(entry, pb::AttrEntry::kValueFieldNumber), value);
  return value;
}

std::optional<NodeConstant> ReadConstant(const Node& node, std::size_t max_bytes) {
  const std::string_view value =
      LastPayload(AttrEntryBytes(node, "value"), pb::AttrEntry::kValueFieldNumber);
  const std::string_view bytes = LastPayload(value, pb::AttrValue::kTensorFieldNumber);
  if (bytes.data() == nullptr) return std::nullopt;
  NodeConstant constant{.has_elements = bytes.size() <= max_bytes};
  if (constant.has_elements) {
    MergeWire(bytes, constant.tensor);
    return constant;
  }
  for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
    if (field->number <= pb::TensorProto::kTensorShapeFieldNumber) {
      MergeWire(field->whole, constant.tensor);
    }
  }
  return constant;
}

}  // namespace opcompat
