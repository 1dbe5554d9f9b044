#include "registry/op_def.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "pbtxt/text_writer.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

template <typename Parts>
int IndexOfName(const Parts& parts, std::string_view name) {
  for (int i = 0; i < parts.size(); ++i) {
    if (parts[i].name() == name) return i;
  }
  return -1;
}

}  // namespace

const pb::AttrDef* FindAttr(const pb::OpDef& op, std::string_view name) {
  const int index = IndexOfName(op.attr(), name);
  return index < 0 ? nullptr : &op.attr(index);
}

const pb::ArgDef* FindArg(const ArgList& args, std::string_view name) {
  const int index = IndexOfName(args, name);
  return index < 0 ? nullptr : &args[index];
}

AttrIndex::AttrIndex(const pb::OpDef& op) : op_(&op) {
  constexpr int kMostForScan = 32;
  if (op.attr_size() <= kMostForScan) return;
  for (int i = 0; i < op.attr_size(); ++i) indexes_.try_emplace(op.attr(i).name(), i);
}

int AttrIndex::IndexOf(std::string_view name) const {
  if (indexes_.empty()) return IndexOfName(op_->attr(), name);
  const auto found = indexes_.find(name);
  return found == indexes_.end() ? -1 : found->second;
}

const pb::AttrDef* AttrIndex::Find(std::string_view name) const {
  const int index = IndexOf(name);
  return index < 0 ? nullptr : &op_->attr(index);
}

bool IsTypeAttr(const pb::AttrDef& attr) {
  return attr.type() == "type" || attr.type() == "list(type)";
}

std::vector<pb::DataType> AllowedDtypes(const pb::AttrDef& attr) {
  if (!attr.has_allowed_values()) return AllDtypes();
  std::vector<pb::DataType> dtypes;
  std::unordered_set<int> seen;
  for (const pb::DataType dtype : DtypesIn(attr.allowed_values())) {
    if (seen.insert(dtype).second) dtypes.push_back(dtype);
  }
  return dtypes;
}

pb::OpDef WithoutDocs(pb::OpDef op) {
  op.clear_summary();
  op.clear_description();
  for (pb::ArgDef& arg : *op.mutable_input_arg()) arg.clear_description();
  for (pb::ArgDef& arg : *op.mutable_output_arg()) arg.clear_description();
  for (pb::AttrDef& attr : *op.mutable_attr()) attr.clear_description();
  if (op.has_deprecation()) op.mutable_deprecation()->clear_explanation();
  return op;
}

bool SameSignature(const pb::OpDef& a, const pb::OpDef& b) {
  if (&a == &b) return true;
  return a.attr_size() == b.attr_size() && a.name() == b.name() &&
         ComparableBytes(WithoutDocs(a)) == ComparableBytes(WithoutDocs(b));
}

std::string DescribeArgType(const pb::ArgDef& arg) {
  std::string type = arg.type() != pb::DT_INVALID ? DtypeShortName(arg.type())
                                                  : arg.type_attr() + arg.type_list_attr();
  if (!arg.number_attr().empty()) type = fmt::format("{} * {}", arg.number_attr(), type);
  return arg.is_ref() ? fmt::format("Ref({})", type) : type;
}

std::string DescribeArg(const pb::ArgDef& arg) { return arg.name() + ": " + DescribeArgType(arg); }

std::string DescribeAttr(const pb::AttrDef& attr) {
  std::string text = attr.type();
  if (attr.has_allowed_values()) {
    const std::string list = DescribeAttrValue(attr.allowed_values());
    text = fmt::format("{{{}}}", list.starts_with('[') ? list.substr(1, list.size() - 2) : list);
    if (attr.type().starts_with("list(")) text = fmt::format("list({})", text);
  }
  if (attr.has_minimum()) text += fmt::format(" >= {}", attr.minimum());
  if (attr.has_default_value()) text += " = " + DescribeAttrValue(attr.default_value());
  return attr.name() + ": " + text;
}

}  // namespace opcompat
