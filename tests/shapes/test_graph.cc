#include "shapes/test_graph.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/text.h"
#include "kernels/core/integers.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"
#include "runtime/graph_builder.h"
#include "support/files.h"

namespace opcompat {

const Registry& NewestOps() {
  static const Registry kOps = ParseRegistry(ReadFile(SourcePath("data/ops.pbtxt")));
  return kOps;
}

const pb::OpDef* FindNewestOp(std::string_view name) {
  const OpEntry* op = NewestOps().Find(name);
  return op == nullptr ? nullptr : op->def.get();
}

pb::AttrValue ShapeValue(const kernels::MaybeShape& shape) {
  pb::AttrValue value;
  value.mutable_shape()->set_unknown_rank(!shape);
  for (const std::int64_t size : shape.value_or(Shape())) {
    value.mutable_shape()->add_dim()->set_size(size);
  }
  return value;
}

pb::AttrValue FloatList(int length) {
  pb::AttrValue value;
  value.mutable_list()->mutable_type()->Resize(length, pb::DT_FLOAT);
  return value;
}

// This is the oldest version in which a placeholder can be a scalar, so every release reads it.
TestGraph::TestGraph() { def_.mutable_versions()->set_producer(22); }

std::string TestGraph::Add(const std::string& op, const std::vector<std::string>& inputs,
                           const AttrMap& attrs) {
  pb::NodeDef& node = *def_.add_node();
  node.set_name(fmt::format("n{}", def_.node_size()));
  node.set_op(op);
  for (const std::string& input : inputs) node.add_input(input);
  std::string line = fmt::format("{}={}({})", node.name(), op, Join(inputs, ","));
  for (const auto& [name, value] : attrs) {
    pb::AttrEntry& entry = *node.add_attr();
    entry.set_key(name);
    *entry.mutable_value() = value;
    if (!value.has_type()) line += fmt::format(" {}={}", name, DescribeAttrValue(value));
  }
  lines_.push_back(line);
  return node.name();
}

std::string TestGraph::Placeholder(pb::DataType dtype, const kernels::MaybeShape& shape) {
  std::string name =
      Add("Placeholder", {}, {{"dtype", TypeAttr(dtype)}, {"shape", ShapeValue(shape)}});
  lines_.back() = name + ":" + kernels::Describe(shape);
  return name;
}

std::string TestGraph::Constant(const Tensor& value) {
  pb::AttrValue attr;
  pb::TensorProto& tensor = *attr.mutable_tensor();
  tensor.set_dtype(value.dtype);
  *tensor.mutable_tensor_shape() = ShapeValue(value.shape).shape();
  tensor.set_tensor_content(std::string(value.bytes.begin(), value.bytes.end()));
  for (const std::string& text : value.strings) tensor.add_string_val(text);
  std::string name = Add("Const", {}, {{"dtype", TypeAttr(value.dtype)}, {"value", attr}});
  lines_.back() =
      name + ":" + DescribeShape(value.shape) + "=" +
      (IsPlainInteger(value.dtype) ? DescribeShape(kernels::IndicesIn(value)) : "const");
  return name;
}

std::string TestGraph::Ints(const Shape& shape, const std::vector<std::int32_t>& values) {
  return Constant(Tensor::Of(pb::DT_INT32, shape, values));
}

pb::AttrValue TestGraph::Function(const TestGraph& body, const std::vector<std::string>& results) {
  def_.mutable_library()->MergeFrom(body.def_.library());
  pb::FunctionDef& function = *def_.mutable_library()->add_function();
  static int count = 0;
  function.mutable_signature()->set_name(fmt::format("f{}", ++count));
  std::map<std::string, std::string> tensors;
  for (pb::NodeDef node : body.def_.node()) {
    if (node.op() == "Placeholder") {
      function.mutable_signature()->add_input_arg()->set_name(tensors[node.name()] = node.name());
      continue;
    }
    const ArgList& outputs = NewestOps().Get(node.op()).def->output_arg();
    if (!outputs.empty()) tensors[node.name()] = node.name() + ":" + outputs[0].name() + ":0";
    for (std::string& input : *node.mutable_input()) input = tensors.at(input);
    *function.add_node_def() = node;
  }
  for (const std::string& result : results) {
    pb::FunctionDef::NameEntry& entry = *function.add_ret();
    entry.set_key(fmt::format("y{}", function.ret_size()));
    entry.set_value(tensors.at(result));
    function.mutable_signature()->add_output_arg()->set_name(entry.key());
  }
  pb::AttrValue name;
  name.mutable_func()->set_name(function.signature().name());
  return name;
}

std::string TestGraph::AddInFunction(const OpNode& node, const std::vector<std::string>& inputs) {
  pb::FunctionDef& function = *def_.mutable_library()->add_function() = FunctionOf(node);
  // The oldest releases know neither control outputs nor the newer attrs.
  function.clear_control_ret();
  function.mutable_signature()->clear_control_output();
  auto& attrs = *function.mutable_node_def(0)->mutable_attr();
  attrs.erase(std::remove_if(attrs.begin(), attrs.end(),
                             [&](const pb::AttrEntry& attr) {
                               return !node.attrs.contains(attr.key()) &&
                                      !FindAttr(*node.op, attr.key())->type().ends_with("type");
                             }),
              attrs.end());
  return Add(function.signature().name(), inputs, {});
}

Model TestGraph::Read() const {
  return ReadModel({.path = "graph.pb",
                    .kind = &pb::GraphDef::default_instance(),
                    .bytes = def_.SerializeAsString()});
}

std::string TestGraph::Describe() const { return Join(lines_, "; "); }

}  // namespace opcompat
