#include "registry/op_node.h"

#include <utility>

#include "base/text.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

constexpr std::int64_t kMaxListLength = 1 << 16;

// Returns the attr's value after checking its type. Returns null only if `optional` is set and the
// op does not declare the attr.
const pb::AttrValue* TypedAttr(const OpNode& node, std::string_view name, std::string_view type,
                               bool optional) {
  const pb::AttrValue* value = node.Find(name);
  if (value == nullptr) {
    if (optional && FindAttr(*node.op, name) == nullptr) return nullptr;
    throw MissingAttr("attr '{}' needs a value", Printable(name));
  }
  // Skip the check below because it rejects DT_INVALID, which represents a dtype that a case file
  // names and that we do not know.
  if (type == "type" && value->has_type()) return value;
  if (const auto fault = FindTypeFault(*value, type)) {
    throw InvalidInput("attr '{}' {}", Printable(name), fault->message);
  }
  return value;
}

// Limits a length attr, so that a wrong one cannot exhaust memory when the list is flattened.
std::size_t ArgLength(const OpNode& node, const pb::ArgDef& arg) {
  const std::int64_t length = node.TensorCount(arg);
  if (!arg.type_list_attr().empty()) return length;
  if (length < 0 || length > kMaxListLength) {
    throw InvalidInput("attr '{}' is {}, but a list holds 0 to {} tensors",
                       Printable(arg.number_attr()), length, kMaxListLength);
  }
  return length;
}

std::vector<const pb::ArgDef*> FlattenArgs(const OpNode& node, const ArgList& args) {
  std::vector<const pb::ArgDef*> flat;
  for (const pb::ArgDef& arg : args) flat.insert(flat.end(), ArgLength(node, arg), &arg);
  return flat;
}

std::vector<pb::DataType> FlattenDtypes(const OpNode& node, const ArgList& args) {
  std::vector<pb::DataType> dtypes;
  for (const pb::ArgDef& arg : args) {
    const std::vector<pb::DataType> of_arg = node.ArgDtypes(arg);
    if (arg.type_list_attr().empty()) {
      dtypes.insert(dtypes.end(), ArgLength(node, arg), of_arg.front());
    } else {
      dtypes.insert(dtypes.end(), of_arg.begin(), of_arg.end());
    }
  }
  return dtypes;
}

}  // namespace

pb::AttrValue TypeAttr(pb::DataType value) {
  pb::AttrValue attr;
  attr.set_type(value);
  return attr;
}

pb::AttrValue IntAttr(std::int64_t value) {
  pb::AttrValue attr;
  attr.set_i(value);
  return attr;
}

pb::AttrValue FloatAttr(float value) {
  pb::AttrValue attr;
  attr.set_f(value);
  return attr;
}

pb::AttrValue BoolAttr(bool value) {
  pb::AttrValue attr;
  attr.set_b(value);
  return attr;
}

pb::AttrValue StringAttr(std::string value) {
  pb::AttrValue attr;
  attr.set_s(std::move(value));
  return attr;
}

pb::AttrValue IntListAttr(const std::vector<std::int64_t>& values) {
  pb::AttrValue attr;
  attr.mutable_list()->mutable_i()->Add(values.begin(), values.end());
  return attr;
}

const pb::AttrValue* OpNode::Find(std::string_view name) const {
  if (const auto given = attrs.find(name); given != attrs.end()) return &given->second;
  const pb::AttrDef* attr = FindAttr(*op, name);
  return attr != nullptr && attr->has_default_value() ? &attr->default_value() : nullptr;
}

pb::DataType OpNode::Type(std::string_view name, std::optional<pb::DataType> absent) const {
  const pb::AttrValue* value = TypedAttr(*this, name, "type", absent.has_value());
  return value != nullptr ? value->type() : *absent;
}

std::int64_t OpNode::Int(std::string_view name, std::optional<std::int64_t> absent) const {
  const pb::AttrValue* value = TypedAttr(*this, name, "int", absent.has_value());
  return value != nullptr ? value->i() : *absent;
}

float OpNode::Float(std::string_view name, std::optional<float> absent) const {
  const pb::AttrValue* value = TypedAttr(*this, name, "float", absent.has_value());
  return value != nullptr ? value->f() : *absent;
}

bool OpNode::Bool(std::string_view name, std::optional<bool> absent) const {
  const pb::AttrValue* value = TypedAttr(*this, name, "bool", absent.has_value());
  return value != nullptr ? value->b() : *absent;
}

std::string OpNode::String(std::string_view name, std::optional<std::string> absent) const {
  const pb::AttrValue* value = TypedAttr(*this, name, "string", absent.has_value());
  return value != nullptr ? std::string(value->s()) : *std::move(absent);
}

std::vector<std::int64_t> OpNode::Ints(std::string_view name) const {
  const pb::AttrValue* value = TypedAttr(*this, name, "list(int)", true);
  if (value == nullptr) return {};
  return {value->list().i().begin(), value->list().i().end()};
}

std::int64_t OpNode::TensorCount(const pb::ArgDef& arg) const {
  if (!arg.type_list_attr().empty()) return std::ssize(ArgDtypes(arg));
  return arg.number_attr().empty() ? 1 : Int(arg.number_attr());
}

std::vector<pb::DataType> OpNode::ArgDtypes(const pb::ArgDef& arg) const {
  if (arg.type_list_attr().empty()) {
    return {arg.type_attr().empty() ? arg.type() : Type(arg.type_attr())};
  }
  return DtypesIn(*TypedAttr(*this, arg.type_list_attr(), "list(type)", false));
}

std::vector<pb::DataType> OpNode::InputDtypes() const {
  return FlattenDtypes(*this, op->input_arg());
}

std::vector<pb::DataType> OpNode::OutputDtypes() const {
  return FlattenDtypes(*this, op->output_arg());
}

std::vector<const pb::ArgDef*> FlatInputArgs(const OpNode& node) {
  return FlattenArgs(node, node.op->input_arg());
}

std::vector<const pb::ArgDef*> FlatOutputArgs(const OpNode& node) {
  return FlattenArgs(node, node.op->output_arg());
}

}  // namespace opcompat
