#include "support/random_ops.h"

#include <array>

#include "registry/op_def.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

constexpr std::array kRandomAttrNames{"T", "U", "N", "Ts", "mode", "x0"};

}  // namespace

pb::DataType RandomOps::AnyDtype() { return Below(3) == 0 ? pb::DT_INT32 : pb::DT_FLOAT; }

pb::AttrDef RandomOps::MakeAttr(const std::string& name) {
  pb::AttrDef attr;
  attr.set_name(name);
  pb::AttrValue value;
  const int allowed_count = Below(2) * Below(4);
  if (name == "T" || name == "U" || name == "Ts") {
    attr.set_type(name == "Ts" ? "list(type)" : "type");
    for (int i = 0; i < allowed_count; ++i)
      attr.mutable_allowed_values()->mutable_list()->add_type(AnyDtype());
    value.mutable_list();
    for (int length = Below(3); length > 0; --length) value.mutable_list()->add_type(AnyDtype());
    if (name != "Ts") value.set_type(AnyDtype());
  } else if (name == "mode" || (name == "x0" && Below(2) == 0)) {
    attr.set_type("string");
    for (int i = 0; i < allowed_count; ++i)
      attr.mutable_allowed_values()->mutable_list()->add_s(std::to_string(Below(3)));
    value.set_s(std::to_string(Below(3)));
  } else {
    attr.set_type("int");
    attr.set_has_minimum(name == "N" || Below(2) == 0);
    if (attr.has_minimum()) attr.set_minimum(Below(2));
    value.set_i(Below(3));
  }
  if (Below(4) > 0) *attr.mutable_default_value() = value;
  return attr;
}

void RandomOps::ChooseArgType(pb::ArgDef& arg) {
  arg.clear_type();
  arg.clear_type_attr();
  arg.clear_type_list_attr();
  arg.clear_number_attr();
  const int choice = Below(6);
  if (choice == 0) return arg.set_type_list_attr("Ts");
  choice < 3 ? arg.set_type_attr(choice == 1 ? "T" : "U") : arg.set_type(AnyDtype());
  if (Below(3) == 0) arg.set_number_attr("N");
}

void RandomOps::EditArgs(ArgList& args, const std::string& prefix) {
  const int choice = args.empty() ? 0 : Below(7);
  pb::ArgDef& arg = choice == 0 ? *args.Add() : args[Below(args.size())];
  if (choice == 0 || choice == 1) arg.set_name(prefix + std::to_string(Below(4)));
  if (choice == 0 || choice == 2) ChooseArgType(arg);
  if (choice == 3) arg.set_is_ref(!arg.is_ref());
  if (choice == 4) arg.mutable_experimental_full_type()->set_i(Below(2));
  if (choice == 5) args.SwapElements(Below(args.size()), args.size() - 1);
  if (choice == 6) args.DeleteSubrange(Below(args.size()), 1);
}

void RandomOps::EditOnce(pb::OpDef& op) {
  auto& attrs = *op.mutable_attr();
  const int choice = Below(12);
  if (choice < 5) EditArgs(*op.mutable_input_arg(), "x");
  if (choice == 5 || choice == 6) EditArgs(*op.mutable_output_arg(), "y");
  if (choice == 7) *attrs.Add() = MakeAttr(kRandomAttrNames[Below(kRandomAttrNames.size())]);
  if (choice == 8 || choice == 9) {
    if (attrs.empty()) return;
    const int index = Below(attrs.size());
    if (choice == 8) attrs[index] = MakeAttr(attrs[index].name());
    if (choice == 9) Below(2) == 0 ? attrs.SwapElements(0, index) : attrs.DeleteSubrange(index, 1);
  }
  if (choice == 10)
    Below(2) == 0 ? op.clear_deprecation() : op.mutable_deprecation()->set_version(Below(3));
  if (choice == 11)
    Below(2) == 0 ? op.set_is_stateful(Below(2) == 0) : op.set_is_aggregate(Below(2) == 0);

  for (const ArgList* args : {&op.input_arg(), &op.output_arg()}) {
    for (const pb::ArgDef& arg : *args) {
      for (const std::string& name : {arg.type_attr(), arg.number_attr(), arg.type_list_attr()}) {
        if (!name.empty() && FindAttr(op, name) == nullptr) *attrs.Add() = MakeAttr(name);
      }
    }
  }
}

pb::OpDef RandomOps::Edit(const pb::OpDef& op) {
  while (true) {
    pb::OpDef edited = op;
    for (int edits = Below(3); edits >= 0; --edits) EditOnce(edited);
    if (FindInvalidParts(MakeOpEntry(edited, {})).empty()) return edited;
  }
}

pb::OpDef RandomOps::Make(const std::string& name) {
  pb::OpDef op;
  op.set_name(name);
  for (int rounds = Below(6); rounds >= 0; --rounds) op = Edit(op);
  return op;
}

}  // namespace opcompat
