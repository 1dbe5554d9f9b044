#include "graph/new_node.h"

namespace opcompat {

pb::AttrValue ShapeAttr(const PartialShape& shape) {
  pb::AttrValue value;
  value.mutable_shape()->set_unknown_rank(!shape.dims);
  for (const std::int64_t size : shape.dims.value_or(Shape())) {
    value.mutable_shape()->add_dim()->set_size(size);
  }
  return value;
}

pb::AttrValue TensorAttr(const Tensor& value) {
  pb::AttrValue attr;
  pb::TensorProto& tensor = *attr.mutable_tensor();
  tensor.set_dtype(value.dtype);
  *tensor.mutable_tensor_shape() = ShapeAttr({value.shape}).shape();
  tensor.set_tensor_content(std::string(value.bytes.begin(), value.bytes.end()));
  for (const std::string& text : value.strings) tensor.add_string_val(text);
  return attr;
}

AttrMap AttrsWithDefaults(const OpNode& node) {
  AttrMap attrs;
  for (const pb::AttrDef& attr : node.op->attr()) {
    if (const pb::AttrValue* value = node.Find(attr.name())) attrs[attr.name()] = *value;
  }
  return attrs;
}

void SetNodeAttrs(pb::NodeDef& node, const AttrMap& attrs) {
  for (const auto& [name, value] : attrs) {
    pb::AttrEntry& entry = *node.add_attr();
    entry.set_key(name);
    *entry.mutable_value() = value;
  }
}

}  // namespace opcompat
