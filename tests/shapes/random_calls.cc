#include "shapes/random_calls.h"

#include <algorithm>

#include "kernels/core/integers.h"
#include "kernels/inputs/cases.h"
#include "kernels/kernels.h"
#include "kernels/variables.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

template <typename Items>
const auto& Pick(Dice& dice, const Items& items) {
  return items[Roll(dice, 0, static_cast<int>(items.size()) - 1)];
}

Shape SomeShape(Dice& dice) {
  Shape shape(Pick(dice, std::vector{0, 0, 0, 1, 1, 1, 2, 2, 3, 4}));
  for (std::int64_t& size : shape) size = Roll(dice, 1, 3);
  return shape;
}

// Repeats the elements to fill the new shape.
Tensor Refilled(const Tensor& old, const Shape& shape) {
  Tensor tensor = Tensor::Zeros(old.dtype, shape);
  for (std::size_t i = 0; i < tensor.bytes.size() && !old.bytes.empty(); ++i) {
    tensor.bytes[i] = old.bytes[i % old.bytes.size()];
  }
  for (std::size_t i = 0; i < tensor.strings.size() && !old.strings.empty(); ++i) {
    tensor.strings[i] = old.strings[i % old.strings.size()];
  }
  return tensor;
}

void SetSomeInteger(Tensor& tensor, Dice& dice, int low) {
  if (!IsPlainInteger(tensor.dtype) || tensor.size() == 0) return;
  kernels::SetIntegerAt(tensor, *IntegerFormatOf(tensor.dtype),
                        Roll(dice, 0, static_cast<int>(tensor.size()) - 1), Roll(dice, low, 5));
}

pb::DataType SomeDtype(const pb::AttrDef& attr, pb::DataType preferred) {
  const auto& allowed = attr.allowed_values().list().type();
  for (const pb::DataType dtype : {preferred, pb::DT_INT32}) {
    if (allowed.empty() || std::ranges::count(allowed, dtype) > 0) return dtype;
  }
  return static_cast<pb::DataType>(allowed[0]);
}

OpNode WithDtypes(const pb::OpDef& op, pb::DataType preferred) {
  OpNode node{&op};
  for (const pb::AttrDef& attr : op.attr()) {
    if (attr.type() == "type" && !attr.has_default_value()) {
      node.attrs[attr.name()] = TypeAttr(SomeDtype(attr, preferred));
    }
  }
  return node;
}

std::vector<OpCall> KernelCalls(const pb::OpDef& op, Dice& dice) {
  const auto is_small = [](const Tensor& input) {
    return input.size() <= 400 && std::ranges::all_of(input.shape, [](auto n) { return n < 40; });
  };
  for (const pb::DataType dtype : {pb::DT_FLOAT, pb::DT_INT32, pb::DT_STRING, pb::DT_COMPLEX64}) {
    std::vector<OpCall> calls;
    for (inputs::Case& given : inputs::MakeCases(op.name(), WithDtypes(op, dtype), dice())) {
      if (std::ranges::all_of(given.call.inputs, is_small)) calls.push_back(std::move(given.call));
    }
    if (!calls.empty()) return calls;
  }
  return {};
}

pb::AttrValue SomeValue(const pb::AttrDef& attr, Dice& dice) {
  pb::AttrValue value;
  if (attr.type() == "int")
    return IntAttr(std::max<std::int64_t>(attr.minimum(), Roll(dice, 1, 2)));
  if (attr.type() == "bool") return BoolAttr(Roll(dice, 0, 1) == 1);
  if (attr.type() == "float") return FloatAttr(1);
  if (attr.type() == "shape") return ShapeValue(SomeShape(dice));
  if (attr.type() == "string") return StringAttr("a");
  if (attr.type() == "list(int)") return IntListAttr({1, 2});
  if (attr.type() == "list(type)") value.mutable_list()->add_type(SomeDtype(attr, pb::DT_INT64));
  if (attr.type() == "list(shape)") {
    *value.mutable_list()->add_shape() = ShapeValue(SomeShape(dice)).shape();
  }
  if (attr.type() == "func") value.mutable_func()->set_name("f");
  if (attr.type() == "list(func)") value.mutable_list()->add_func()->set_name("f");
  return value;
}

OpCall GuessedCall(const pb::OpDef& op, Dice& dice) {
  OpCall call{WithDtypes(op, pb::DT_FLOAT)};
  for (const pb::AttrDef& attr : op.attr()) {
    if (call.node.Find(attr.name()) == nullptr)
      call.node.attrs[attr.name()] = SomeValue(attr, dice);
  }
  for (const pb::DataType dtype : call.node.InputDtypes()) {
    const Shape shape = Roll(dice, 0, 1) == 0 ? Shape{} : SomeShape(dice);
    Tensor& input =
        call.inputs.emplace_back(Tensor::Zeros(IsStorable(dtype) ? dtype : pb::DT_FLOAT, shape));
    for (std::int64_t i = 0; i < 2 * input.size(); ++i) SetSomeInteger(input, dice, 1);
  }
  return call;
}

void MutateAttr(OpNode& node, Dice& dice) {
  const pb::AttrDef& attr = Pick(dice, node.op->attr());
  const auto sets_length = [&](const pb::ArgDef& arg) { return arg.number_attr() == attr.name(); };
  if (node.Find(attr.name()) == nullptr || std::ranges::any_of(node.op->input_arg(), sets_length)) {
    return;
  }
  pb::AttrValue value = *node.Find(attr.name());
  if (value.has_b()) value.set_b(!value.b());
  if (value.has_i()) value.set_i(Roll(dice, -2, 4));
  if (value.has_shape() || attr.type() == "list(shape)") value = SomeValue(attr, dice);
  if (attr.type() == "list(int)") {
    auto& items = *value.mutable_list()->mutable_i();
    if (items.empty() || Roll(dice, 0, 5) == 0) items.Add(1);
    items[Roll(dice, 0, items.size() - 1)] = Roll(dice, 0, 3);
  }
  const auto& choices = attr.allowed_values().list().s();
  if (value.has_s() && !choices.empty()) value.set_s(Pick(dice, choices));
  if (!FindValueFault(value, attr)) node.attrs[attr.name()] = value;
}

void MutateShape(Tensor& tensor, Dice& dice) {
  Shape shape = tensor.shape;
  const int axis = Roll(dice, 0, std::max(tensor.rank() - 1, 0));
  const int kind = Roll(dice, 0, 9);
  if (kind == 0) {
    shape = SomeShape(dice);
  } else if (kind <= 2 || shape.empty()) {
    shape = kernels::WithAxis(shape, axis, Roll(dice, 1, 2));
  } else if (kind == 3) {
    shape = kernels::WithoutAxis(shape, axis);
  } else {
    shape[axis] = kind <= 6 ? Roll(dice, 1, 6) : std::max<std::int64_t>(shape[axis] + kind - 8, 0);
  }
  tensor = Refilled(tensor, shape);
}

kernels::MaybeShape PartOf(Shape shape, Dice& dice) {
  const int kind = Roll(dice, 0, 9);
  if (kind == 0) return std::nullopt;
  for (std::int64_t& size : shape) size = kind <= 4 && Roll(dice, 0, 1) == 0 ? kUnknownSize : size;
  return shape;
}

std::string AddPacked(TestGraph& graph, const Tensor& vector, Dice& dice) {
  std::vector<std::string> items;
  const auto width = static_cast<std::int64_t>(ElementSize(vector.dtype));
  for (auto item = vector.bytes.begin(); item != vector.bytes.end(); item += width) {
    items.push_back(Roll(dice, 0, 2) == 0
                        ? graph.Placeholder(vector.dtype, Shape{})
                        : graph.Constant({vector.dtype, {}, {item, item + width}}));
  }
  return graph.Add("Pack", items, {{"T", TypeAttr(vector.dtype)}, {"N", IntAttr(vector.size())}});
}

std::string AddList(TestGraph& graph, const kernels::MaybeShape& elements) {
  const std::string shape =
      elements ? graph.Ints({kernels::RankOf(*elements)}, {elements->begin(), elements->end()})
               : graph.Ints({}, {-1});
  return graph.Add(
      "TensorListReserve", {shape, graph.Ints({}, {2})},
      {{"element_dtype", TypeAttr(pb::DT_FLOAT)}, {"shape_type", TypeAttr(pb::DT_INT32)}});
}

}  // namespace

std::vector<OpCall> StartingCalls(const pb::OpDef& op, Dice& dice) {
  if (FindKernel(op.name())) return KernelCalls(op, dice);
  std::vector<OpCall> calls(12);
  std::ranges::generate(calls, [&] { return GuessedCall(op, dice); });
  return calls;
}

void Mutate(OpCall& call, Dice& dice) {
  const int kind = Roll(dice, 0, 9);
  if (call.inputs.empty() || kind < 2) {
    if (call.node.op->attr_size() > 0) MutateAttr(call.node, dice);
    return;
  }
  Tensor& input = call.inputs[Roll(dice, 0, static_cast<int>(call.inputs.size()) - 1)];
  if (kind < 6 && IsPlainInteger(input.dtype)) return SetSomeInteger(input, dice, -3);
  MutateShape(input, dice);
}

TestGraph PartlyKnownGraph(const OpCall& call, Dice& dice, bool is_in_function) {
  TestGraph graph;
  const pb::OpDef& op = *call.node.op;
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  const std::vector<pb::DataType> dtypes = call.node.InputDtypes();
  const bool shows_all = Roll(dice, 0, 2) == 0;
  std::vector<std::string> inputs;
  for (std::size_t i = 0; i < args.size(); ++i) {
    const Tensor& value = call.inputs[i];
    const kernels::MaybeShape shape = shows_all ? value.shape : PartOf(value.shape, dice);
    const AttrMap variable{{"dtype", TypeAttr(value.dtype)}, {"shape", ShapeValue(shape)}};
    const int kind = shows_all ? 0 : Roll(dice, 0, 9);
    if (args[i]->is_ref()) {
      inputs.push_back(graph.Add("VariableV2", {}, variable));
    } else if (IsVariable(op, *args[i]) && !op.name().starts_with("TensorArray")) {
      inputs.push_back(graph.Add("VarHandleOp", {}, variable));
    } else if (dtypes[i] == pb::DT_VARIANT && op.name().starts_with("TensorList")) {
      inputs.push_back(AddList(graph, shape));
    } else if (IsSmallConstant(dtypes[i], value.shape) && kind < 6) {
      inputs.push_back(graph.Constant(value));
    } else if (IsPlainInteger(dtypes[i]) && value.rank() == 1 && value.size() > 0 && kind < 8) {
      inputs.push_back(AddPacked(graph, value, dice));
    } else {
      inputs.push_back(graph.Placeholder(dtypes[i], shape));
    }
  }
  if (is_in_function) graph.AddInFunction(call.node, inputs);
  if (!is_in_function) graph.Add(op.name(), inputs, call.node.attrs);
  return graph;
}

}  // namespace opcompat
