#include "model/index/port_types.h"

#include <algorithm>
#include <utility>

#include "graph/node_def.h"

namespace opcompat {
namespace {

// An attr with no usable value becomes a placeholder, so that reading it throws and does not fall
// back to the default.
OpNode ResolveAttrs(const pb::NodeDef& node, const pb::OpDef& op,
                    const std::map<std::string_view, const pb::AttrDef*>& attrs) {
  OpNode resolved{.op = &op};
  for (const auto& [name, attr] : attrs) {
    pb::AttrValue& slot = resolved.attrs[std::string(name)];
    if (const pb::AttrValue* value = ValueOrDefault(node, attr)) {
      slot = *value;
    } else {
      slot.set_placeholder(std::string(name));
    }
  }
  return resolved;
}

std::optional<std::int64_t> CountIfKnown(const OpNode& node, const pb::ArgDef& arg) try {
  return std::clamp<std::int64_t>(node.TensorCount(arg), 0, INT32_MAX);
} catch (const InvalidInput&) {
  return std::nullopt;
}

std::vector<pb::DataType> DtypesIfKnown(const OpNode& node, const pb::ArgDef& arg) try {
  const bool has_type_attr = !arg.type_attr().empty() || !arg.type_list_attr().empty();
  if (arg.type() != pb::DT_INVALID) return {arg.type()};
  return has_type_attr ? node.ArgDtypes(arg) : std::vector<pb::DataType>();
} catch (const InvalidInput&) {
  return {};
}

}  // namespace

ArgLayout::ArgLayout(const OpNode& node, const ArgList& args) {
  for (const pb::ArgDef& def : args) {
    Arg arg{&def, CountIfKnown(node, def), DtypesIfKnown(node, def)};
    if (arg.count && starts_.size() > args_.size()) starts_.push_back(starts_.back() + *arg.count);
    positions_.emplace(def.name(), args_.size());
    args_.push_back(std::move(arg));
  }
}

std::optional<std::int64_t> ArgLayout::size() const {
  return starts_.size() > args_.size() ? std::optional(starts_.back()) : std::nullopt;
}

std::optional<PortType> ArgLayout::Arg::TypeAt(std::int64_t index) const {
  if (count && index >= *count) return PortType();
  if (!count || dtypes.empty()) return std::nullopt;
  return PortType{def->name(), dtypes[dtypes.size() == 1 ? 0 : index], def->is_ref()};
}

std::optional<PortType> ArgLayout::TypeAt(const Port& port) const {
  if (!port.arg.empty()) {
    const auto position = positions_.find(port.arg);
    return position == positions_.end() ? PortType() : args_[position->second].TypeAt(port.index);
  }
  if (port.index >= starts_.back()) return size() ? std::optional(PortType()) : std::nullopt;
  const auto start = std::ranges::upper_bound(starts_, port.index) - 1;
  return args_[start - starts_.begin()].TypeAt(port.index - *start);
}

LayoutCache::OpLayouts::OpLayouts(const pb::OpDef& op) {
  const AttrIndex attrs(op);
  for (const std::string_view name : AttrsOfArgs(op)) attrs_of_args[name] = attrs.Find(name);
}

const NodeLayout& LayoutCache::Of(const NodeForm& form, const pb::OpDef& op) {
  OpLayouts& known = ops_.try_emplace(&op, op).first->second;
  const NodeLayout*& layout = known.by_form[&form];
  if (layout != nullptr) return *layout;
  std::string values;
  for (const pb::AttrEntry& attr : form.node.attr()) {
    if (known.attrs_of_args.contains(attr.key())) values += attr.SerializeAsString();
  }
  auto found = known.by_values.find(values);
  if (found == known.by_values.end()) {
    const OpNode node = ResolveAttrs(form.node, op, known.attrs_of_args);
    NodeLayout fresh{{node, op.input_arg()}, {node, op.output_arg()}};
    found = known.by_values.emplace(std::move(values), std::move(fresh)).first;
  }
  layout = &found->second;
  return *layout;
}

}  // namespace opcompat
