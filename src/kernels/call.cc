#include "kernels/call.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

constexpr std::int64_t kMaxListLength = 1 << 16;

// Null only if the attr is `optional` and the op lacks it.
const pb::AttrValue* TypedAttr(const OpNode& node, std::string_view name, std::string_view type,
                               bool optional) {
  const pb::AttrValue* value = node.Find(name);
  if (value == nullptr) {
    if (optional && FindAttr(*node.op, name) == nullptr) return nullptr;
    throw MissingAttr("attr '{}' needs a value", Printable(name));
  }
  // DT_INVALID stands for a dtype that a case file names and we do not know.
  if (type == "type" && value->has_type()) return value;
  if (const auto fault = FindTypeFault(*value, type)) {
    throw InvalidInput("attr '{}' {}", Printable(name), fault->message);
  }
  return value;
}

std::vector<pb::DataType> TypeListOf(const OpNode& node, const pb::ArgDef& arg) {
  return DtypesIn(*TypedAttr(node, arg.type_list_attr(), "list(type)", false));
}

std::size_t ArgLength(const OpNode& node, const pb::ArgDef& arg) {
  if (!arg.type_list_attr().empty()) return TypeListOf(node, arg).size();
  if (arg.number_attr().empty()) return 1;
  const std::int64_t length = node.Int(arg.number_attr());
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
    if (arg.type_list_attr().empty()) {
      const pb::DataType dtype = arg.type_attr().empty() ? arg.type() : node.Type(arg.type_attr());
      dtypes.insert(dtypes.end(), ArgLength(node, arg), dtype);
    } else {
      for (const pb::DataType dtype : TypeListOf(node, arg)) dtypes.push_back(dtype);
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

std::vector<pb::DataType> OpNode::InputDtypes() const {
  return FlattenDtypes(*this, op->input_arg());
}

std::vector<pb::DataType> OpNode::OutputDtypes() const {
  return FlattenDtypes(*this, op->output_arg());
}

void InferListLength(OpNode& node, std::size_t input_count) {
  const auto is_list = [](const pb::ArgDef& arg) { return !arg.number_attr().empty(); };
  const ArgList& args = node.op->input_arg();
  if (std::count_if(args.begin(), args.end(), is_list) != 1) return;
  const std::int64_t length = static_cast<std::int64_t>(input_count) - (args.size() - 1);
  node.attrs.emplace(std::find_if(args.begin(), args.end(), is_list)->number_attr(),
                     IntAttr(std::max<std::int64_t>(length, 0)));
}

OpCall MakeCall(const pb::OpDef& op, AttrMap attrs, std::vector<Tensor> inputs) {
  OpCall call{.node = {.op = &op, .attrs = std::move(attrs)}, .inputs = std::move(inputs)};
  InferListLength(call.node, call.inputs.size());
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  for (std::size_t i = 0; i < std::min(args.size(), call.inputs.size()); ++i) {
    if (args[i]->type_attr().empty()) continue;
    call.node.attrs.emplace(args[i]->type_attr(), TypeAttr(call.inputs[i].dtype));
  }
  return call;
}

std::vector<const pb::ArgDef*> FlatInputArgs(const OpNode& node) {
  return FlattenArgs(node, node.op->input_arg());
}

std::vector<const pb::ArgDef*> FlatOutputArgs(const OpNode& node) {
  return FlattenArgs(node, node.op->output_arg());
}

}  // namespace opcompat
