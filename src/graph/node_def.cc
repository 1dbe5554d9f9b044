#include "graph/node_def.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "base/limits.h"
#include "graph/file/wire.h"
#include "registry/attr_value.h"

namespace opcompat {
namespace {

std::string WithoutLargeValues(std::string_view bytes, const google::protobuf::Descriptor& type,
                               int depth) {
  if (depth > kMaxNesting) throw MalformedWire();
  std::string kept;
  for (WireFields fields(bytes); const std::optional<WireField> field = fields.Next();) {
    const google::protobuf::FieldDescriptor* known = type.FindFieldByNumber(field->number);
    if (known == nullptr) continue;
    if (&type == pb::TensorProto::descriptor() &&
        field->number > pb::TensorProto::kTensorShapeFieldNumber) {
      continue;
    }
    if (&type == pb::AttrValue::descriptor() && field->Is(pb::AttrValue::kSFieldNumber)) {
      const std::string_view start = field->payload.substr(0, kLargestParsedWhole);
      kept.append(WireHeader(field->number, start.size())).append(start);
      continue;
    }
    if (field->payload.size() <= kLargestParsedWhole || known->message_type() == nullptr) {
      kept += field->whole;
      continue;
    }
    const std::string inner = WithoutLargeValues(field->payload, *known->message_type(), depth + 1);
    kept += WireHeader(field->number, inner.size()) + inner;
  }
  return kept;
}

// If two entries have the same key, the later one counts, as in any protobuf map.
void SortAttrs(google::protobuf::RepeatedPtrField<pb::AttrEntry>& attrs) {
  const auto is_not_before = [](const pb::AttrEntry& a, const pb::AttrEntry& b) {
    return a.key() >= b.key();
  };
  if (std::adjacent_find(attrs.begin(), attrs.end(), is_not_before) == attrs.end()) return;
  std::reverse(attrs.pointer_begin(), attrs.pointer_end());
  std::stable_sort(
      attrs.pointer_begin(), attrs.pointer_end(),
      [](const pb::AttrEntry* a, const pb::AttrEntry* b) { return a->key() < b->key(); });
  attrs.erase(std::unique(attrs.begin(), attrs.end(), is_not_before), attrs.end());
}

}  // namespace

void ParseNode(std::string_view bytes, pb::NodeDef& node) {
  std::string smaller;
  if (bytes.size() > kLargestParsedWhole) {
    bytes = smaller = WithoutLargeValues(bytes, *pb::NodeDef::descriptor(), 0);
  }
  if (!node.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) throw MalformedWire();
  SortAttrs(*node.mutable_attr());
}

const pb::AttrValue* FindNodeAttr(const pb::NodeDef& node, std::string_view name) {
  const auto found =
      std::partition_point(node.attr().begin(), node.attr().end(),
                           [&](const pb::AttrEntry& attr) { return attr.key() < name; });
  return found != node.attr().end() && found->key() == name ? &found->value() : nullptr;
}

const pb::AttrValue* ValueOrDefault(const pb::NodeDef& node, const pb::AttrDef* attr) {
  if (attr == nullptr) return nullptr;
  const pb::AttrValue* value = FindNodeAttr(node, attr->name());
  if (value == nullptr && attr->has_default_value()) value = &attr->default_value();
  return value == nullptr || FindTypeFault(*value, attr->type()) ? nullptr : value;
}

std::set<std::string_view> AttrsOfArgs(const pb::OpDef& op) {
  std::set<std::string_view> names;
  for (const ArgList* args : {&op.input_arg(), &op.output_arg()}) {
    for (const pb::ArgDef& arg : *args) {
      names.insert({arg.type_attr(), arg.number_attr(), arg.type_list_attr()});
    }
  }
  names.erase("");
  return names;
}

const pb::AttrValue& AttrOrEmpty(const pb::NodeDef& node, std::string_view name) {
  const pb::AttrValue* value = FindNodeAttr(node, name);
  return value == nullptr ? pb::AttrValue::default_instance() : *value;
}

}  // namespace opcompat
