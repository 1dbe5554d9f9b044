#include "kernels/shapes/rule_context.h"

#include <algorithm>
#include <utility>

#include "kernels/kernels.h"
#include "kernels/variables.h"

namespace opcompat::kernels {
namespace {

const pb::AttrValue& RequiredAttr(const OpNode& node, std::string_view name) {
  const pb::AttrValue* value = node.Find(name);
  if (value == nullptr) throw MissingAttr("attr '{}' needs a value", name);
  return *value;
}

}  // namespace

std::vector<PartialInput> KernelInputs(const OpNode& node, const KnownTensors& inputs) {
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  std::vector<PartialInput> partial;
  partial.reserve(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const bool is_variable = IsVariable(*node.op, *args[i]);
    partial.push_back(
        {{is_variable ? inputs[i].contents : inputs[i].shape}, inputs[i].value.get()});
  }
  return partial;
}

MaybeShape RuleContext::SizesAt(int input) const {
  WithRank(input, 1);
  if (!this->input(input).sizes) {
    for (const std::int64_t size : Constant(input).value_or(Indices{})) {
      if (size < kUnknownSize) throw InvalidInput("{} cannot hold the size {}", Name(input), size);
    }
  }
  return SizesIn(this->input(input));
}

std::int64_t RuleContext::SizeAt(int input) const {
  if (value(input) == nullptr) return kUnknownSize;
  return AtLeast(*ScalarConstant(input), 0, Name(input));
}

MaybeShape RuleContext::ShapeAttr(std::string_view name) const {
  return ShapeFromProto(RequiredAttr(node(), name).shape());
}

Shapes RuleContext::ShapeListAttr(std::string_view name) const {
  Shapes shapes;
  for (const pb::TensorShapeProto& shape : RequiredAttr(node(), name).list().shape()) {
    shapes.push_back(ShapeFromProto(shape));
  }
  return shapes;
}

Shapes RuleContext::AsKernel(const std::vector<PartialInput>& inputs) const {
  Shapes shapes;
  for (PartialShape& shape : InferShapes(node(), inputs)) shapes.push_back(std::move(shape.dims));
  return shapes;
}

}  // namespace opcompat::kernels
