#include "dated_op.h"

#include <algorithm>

#include "pbtxt/text_writer.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

auto PositionOfAttr(pb::OpDef& op, const std::string& name) {
  return std::ranges::find(*op.mutable_attr(), name, &pb::AttrDef::name);
}

// Before an op gained a type attr, the args that now use it had the attr's default dtype. A list
// whose length attr defaults to 1 was one tensor. Any other arg probably came with the attr.
void RemoveAttr(const std::string& name, pb::OpDef& op, pb::UnknownOpParts& unknown) {
  const auto attr = PositionOfAttr(op, name);
  if (attr == op.mutable_attr()->end()) return;
  for (ArgList* args : {op.mutable_input_arg(), op.mutable_output_arg()}) {
    for (pb::ArgDef& arg : *args) {
      if (arg.type_attr() == name && attr->has_default_value()) {
        arg.clear_type_attr();
        arg.set_type(attr->default_value().type());
      } else if (arg.number_attr() == name && attr->default_value().i() == 1) {
        arg.clear_number_attr();
        unknown.set_details(true);
      }
    }
    const auto rest = std::remove_if(args->begin(), args->end(), [&](const pb::ArgDef& arg) {
      return name == arg.type_attr() || name == arg.number_attr() || name == arg.type_list_attr();
    });
    if (rest != args->end()) unknown.set_signature(true);
    args->erase(rest, args->end());
  }
  op.mutable_attr()->erase(attr);
}

template <typename List, typename Value>
void SetMembership(List& list, const Value& value, bool is_member) {
  const auto found = std::find(list.begin(), list.end(), value);
  if (found != list.end() && !is_member) list.erase(found);
  if (found == list.end() && is_member) *list.Add() = value;
}

// An attr with no list of allowed values takes any.
void SetAllowed(const DatedPart& part, bool is_allowed, const pb::OpDef& other, pb::AttrDef& attr,
                pb::UnknownOpParts& unknown) {
  if (part.kind == "value") {
    auto& strings = *attr.mutable_allowed_values()->mutable_list()->mutable_s();
    SetMembership(strings, part.value, is_allowed);
    if (strings.empty()) attr.clear_allowed_values();
  } else if (part.value != "*") {
    if (!attr.has_allowed_values()) return;
    SetMembership(*attr.mutable_allowed_values()->mutable_list()->mutable_type(),
                  static_cast<int>(DtypeFromName(part.value).value()), is_allowed);
  } else if (is_allowed) {
    attr.clear_allowed_values();
  } else if (const pb::AttrDef* constrained = FindAttr(other, attr.name())) {
    *attr.mutable_allowed_values() = constrained->allowed_values();
  } else {
    unknown.add_attr(attr.name());
  }
}

std::string AttrKey(const pb::AttrDef* attr) {
  if (attr == nullptr) return "";
  pb::AttrDef sorted = *attr;
  if (sorted.has_allowed_values())
    std::ranges::sort(*sorted.mutable_allowed_values()->mutable_list()->mutable_type());
  return ComparableBytes(sorted);
}

// Returns what decides, together with the attrs, whether a node of the op loads.
std::string ArgsKey(const pb::OpDef& op) {
  std::string key = op.has_deprecation() ? std::to_string(op.deprecation().version()) : "";
  for (const pb::ArgDef& arg : op.input_arg()) key += " in " + DescribeArg(arg);
  for (const pb::ArgDef& arg : op.output_arg()) key += " out " + DescribeArg(arg);
  return key;
}

std::string DetailsKey(pb::OpDef op) {
  for (pb::AttrDef& attr : *op.mutable_attr()) {
    const std::string name = attr.name();
    attr.Clear();
    attr.set_name(name);
  }
  return ComparableBytes(op);
}

}  // namespace

pb::OpDef WithParts(pb::OpDef op, const PartStates& states, const pb::OpDef& other,
                    pb::UnknownOpParts& unknown) {
  // The states are sorted, so attrs come before their dtypes, and "*" before the other dtypes.
  for (const auto& [part, is_present] : states) {
    const auto attr = PositionOfAttr(op, part.attr);
    const bool has_attr = attr != op.mutable_attr()->end();
    if (part.kind == "deprecation") {
      if (is_present) op.mutable_deprecation()->set_version(std::stoi(part.value));
      if (!is_present && op.deprecation().version() == std::stoi(part.value))
        op.clear_deprecation();
    } else if (part.kind != "attr") {
      if (has_attr) SetAllowed(part, is_present, other, *attr, unknown);
    } else if (!is_present) {
      RemoveAttr(part.attr, op, unknown);
    } else if (!has_attr) {
      const pb::AttrDef* definition = FindAttr(other, part.attr);
      if (definition != nullptr) *op.add_attr() = *definition;
      if (definition == nullptr) unknown.add_attr(part.attr);
    }
  }
  return op;
}

pb::OpDef WithKnownPartsOf(const pb::OpDef& known, const pb::OpDef& guess,
                           const pb::UnknownOpParts& unknown) {
  pb::OpDef op = guess;
  if (unknown.signature()) return op;
  *op.mutable_input_arg() = known.input_arg();
  *op.mutable_output_arg() = known.output_arg();
  *op.mutable_attr() = known.attr();
  for (pb::AttrDef& attr : *op.mutable_attr()) {
    const pb::AttrDef* guessed = FindAttr(guess, attr.name());
    if (guessed != nullptr && std::ranges::count(unknown.attr(), attr.name()) > 0) attr = *guessed;
  }
  return op;
}

void MarkDifferences(const pb::OpDef& a, const pb::OpDef& b, pb::UnknownOpParts& unknown) {
  std::set<std::string> names;
  for (const pb::AttrDef& attr : a.attr()) names.insert(attr.name());
  for (const pb::AttrDef& attr : b.attr()) names.insert(attr.name());
  for (const std::string& name : names) {
    if (AttrKey(FindAttr(a, name)) != AttrKey(FindAttr(b, name))) unknown.add_attr(name);
  }
  if (ArgsKey(a) != ArgsKey(b)) unknown.set_signature(true);
  if (DetailsKey(a) != DetailsKey(b)) unknown.set_details(true);
}

}  // namespace opcompat
