#include "runtime/graph_builder.h"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "graph/new_node.h"
#include "kernels/variables.h"

namespace opcompat {
namespace {

std::string AddArg(pb::ArgDef& arg, std::string name, pb::DataType dtype) {
  arg.set_name(name);
  arg.set_type(dtype);
  return name;
}

}  // namespace

pb::FunctionDef FunctionOf(const OpNode& node) {
  pb::FunctionDef function;
  pb::OpDef& signature = *function.mutable_signature();
  signature.set_is_stateful(node.op->is_stateful());
  pb::NodeDef& body = *function.add_node_def();
  body.set_name("op");
  body.set_op(node.op->name());
  SetNodeAttrs(body, AttrsWithDefaults(node));
  for (const pb::DataType dtype : node.InputDtypes())
    body.add_input(
        AddArg(*signature.add_input_arg(), fmt::format("x{}", body.input_size()), dtype));

  const std::vector<pb::DataType> dtypes = node.OutputDtypes();
  for (const pb::ArgDef& arg : node.op->output_arg()) {
    for (std::int64_t index = 0; index < node.TensorCount(arg); ++index) {
      const int position = function.ret_size();
      pb::FunctionDef::NameEntry& result = *function.add_ret();
      result.set_key(
          AddArg(*signature.add_output_arg(), fmt::format("y{}", position), dtypes.at(position)));
      result.set_value(fmt::format("op:{}:{}", arg.name(), index));
    }
  }
  // An op that only updates a variable has no output that would keep it from being pruned.
  signature.add_control_output("op");
  pb::FunctionDef::NameEntry& effect = *function.add_control_ret();
  effect.set_key("op");
  effect.set_value("op");
  signature.set_name(fmt::format("call_{:x}", std::hash<std::string>()(body.SerializeAsString())));
  return function;
}

GraphBuilder::GraphBuilder(int producer, const std::string& device) : device_("/device:" + device) {
  run_.graph.mutable_versions()->set_producer(producer);
}

pb::NodeDef& GraphBuilder::AddNode(const std::string& op, const AttrMap& attrs,
                                   const std::vector<NodeOutput>& inputs) {
  pb::NodeDef& node = *run_.graph.add_node();
  node.set_name(fmt::format("n{}", run_.graph.node_size()));
  node.set_op(op);
  for (const NodeOutput& input : inputs)
    node.add_input(fmt::format("{}:{}", input.node, input.index));
  SetNodeAttrs(node, attrs);
  return node;
}

NodeOutput GraphBuilder::AddPlaceholder(pb::DataType dtype, const PartialShape& shape) {
  return {AddNode("Placeholder", {{"dtype", TypeAttr(dtype)}, {"shape", ShapeAttr(shape)}}).name()};
}

NodeOutput GraphBuilder::AddFeed(Tensor value) {
  const NodeOutput placeholder = AddPlaceholder(value.dtype, {value.shape});
  // The optimizer does not trust the shape of a placeholder that is fed, and many of its rewrites
  // need shapes. It does trust those of a function's args, which is how most models run.
  const AttrMap attrs{{"T", TypeAttr(value.dtype)}, {"shape", ShapeAttr({value.shape})}};
  run_.feeds.push_back({placeholder, std::move(value)});
  return {AddNode("EnsureShape", attrs, {placeholder}).name()};
}

NodeOutput GraphBuilder::AddConstant(const Tensor& value) {
  return {
      AddNode("Const", {{"dtype", TypeAttr(value.dtype)}, {"value", TensorAttr(value)}}).name()};
}

std::vector<NodeOutput> GraphBuilder::AddOp(const OpNode& node, std::vector<NodeOutput> inputs) {
  const auto add_placed = [&](const std::string& op, const AttrMap& attrs,
                              const std::vector<NodeOutput>& operands,
                              const std::vector<std::string>& after) {
    pb::NodeDef& added = AddNode(op, attrs, operands);
    added.set_device(device_);
    for (const std::string& earlier : after) added.add_input("^" + earlier);
    return added.name();
  };
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  const std::vector<pb::DataType> dtypes = CallInputDtypes(node);
  std::vector<std::size_t> variables;
  std::vector<std::string> assignments;
  for (std::size_t input = 0; input < args.size(); ++input) {
    if (!IsVariable(*node.op, *args[input])) continue;
    variables.push_back(input);
    const AttrMap::value_type dtype{"dtype", TypeAttr(dtypes[input])};
    const std::string name = fmt::format("variable{}", run_.graph.node_size());
    const NodeOutput handle{
        add_placed("VarHandleOp",
                   {dtype, {"shape", ShapeAttr({})}, {"shared_name", StringAttr(name)}}, {}, {})};
    assignments.push_back(add_placed("AssignVariableOp", {dtype}, {handle, inputs[input]}, {}));
    inputs[input] = handle;
  }

  const std::string name =
      add_placed(node.op->name(), AttrsWithDefaults(node), inputs, assignments);
  std::vector<NodeOutput> results(node.OutputDtypes().size(), {name});
  for (int index = 0; index < std::ssize(results); ++index) results[index].index = index;
  for (const std::size_t input : variables) {
    results.push_back({add_placed("ReadVariableOp", {{"dtype", TypeAttr(dtypes[input])}},
                                  {inputs[input]}, {name})});
  }
  return results;
}

void GraphBuilder::Fetch(const NodeOutput& output, pb::DataType dtype) {
  run_.fetches.push_back({AddNode("Identity", {{"T", TypeAttr(dtype)}}, {output}).name()});
}

}  // namespace opcompat
