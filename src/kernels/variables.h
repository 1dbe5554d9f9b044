#pragma once

#include <string>
#include <vector>

#include "registry/op_node.h"

// An op on resource variables is treated as a function from their old values to their new ones. A
// call gives each variable as a plain tensor. Its results are the op's own outputs, followed by the
// new value of each variable.
namespace opcompat {

// Whether `input` is one resource, in an op whose attr `dtype` or `T` gives the dtype of its value.
// A queue or a table can look the same, so this does not show that the op is safe to run.
bool IsVariable(const pb::OpDef& op, const pb::ArgDef& input);

// The inputs that are variables, in order.
std::vector<const pb::ArgDef*> VariableArgs(const pb::OpDef& op);

// The attr that gives the dtype of an arg's tensors in a call. Empty if the dtype is fixed.
std::string CallTypeAttr(const pb::OpDef& op, const pb::ArgDef& arg);

// The dtypes of a call's inputs and of its results, with lists flattened.
std::vector<pb::DataType> CallInputDtypes(const OpNode& node);
std::vector<pb::DataType> CallResultDtypes(const OpNode& node);

}  // namespace opcompat
