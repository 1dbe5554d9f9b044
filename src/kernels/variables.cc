#include "kernels/variables.h"

#include "registry/op_def.h"

namespace opcompat {
namespace {

// Null if the op has no attr for the dtype of its variables.
const pb::AttrDef* FindValueTypeAttr(const pb::OpDef& op) {
  for (const char* name : {"dtype", "T"}) {
    const pb::AttrDef* attr = FindAttr(op, name);
    if (attr != nullptr && attr->type() == "type") return attr;
  }
  return nullptr;
}

}  // namespace

bool IsVariable(const pb::OpDef& op, const pb::ArgDef& input) {
  return input.type() == pb::DT_RESOURCE && input.number_attr().empty() &&
         FindArg(op.input_arg(), input.name()) == &input && FindValueTypeAttr(op) != nullptr;
}

std::vector<const pb::ArgDef*> VariableArgs(const pb::OpDef& op) {
  std::vector<const pb::ArgDef*> variables;
  for (const pb::ArgDef& input : op.input_arg()) {
    if (IsVariable(op, input)) variables.push_back(&input);
  }
  return variables;
}

std::string CallTypeAttr(const pb::OpDef& op, const pb::ArgDef& arg) {
  return IsVariable(op, arg) ? FindValueTypeAttr(op)->name() : arg.type_attr();
}

std::vector<pb::DataType> CallInputDtypes(const OpNode& node) {
  std::vector<pb::DataType> dtypes = node.InputDtypes();
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (IsVariable(*node.op, *args[i])) dtypes[i] = node.Type(CallTypeAttr(*node.op, *args[i]));
  }
  return dtypes;
}

std::vector<pb::DataType> CallResultDtypes(const OpNode& node) {
  std::vector<pb::DataType> dtypes = node.OutputDtypes();
  for (const pb::ArgDef* variable : VariableArgs(*node.op)) {
    dtypes.push_back(node.Type(CallTypeAttr(*node.op, *variable)));
  }
  return dtypes;
}

}  // namespace opcompat
