#include "kernels/judge/judge.h"

#include <algorithm>

#include "kernels/op_table.h"

namespace opcompat::judge {
namespace {

Arrays ArraysOf(const std::vector<Tensor>& tensors) {
  Arrays arrays;
  arrays.reserve(tensors.size());
  for (const Tensor& tensor : tensors) arrays.push_back(ArrayOf(tensor));
  return arrays;
}

bool HasInvalidElement(const Array& array) {
  return std::ranges::any_of(
      array.elements, [](const Element& element) { return element.bound == Bound::kInvalid; });
}

}  // namespace

bool Knows(std::string_view op) { return kernels::FindOp(op) != nullptr; }

Expectation Judge(std::string_view op, const OpCall& call) {
  const Call decoded{call.node, call.inputs, ArraysOf(call.inputs)};
  const kernels::Check& check = kernels::GetOp(op).check;
  try {
    Expectation expectation{.outputs = check.definition(decoded), .law = check.law};
    if (std::ranges::any_of(expectation.outputs, HasInvalidElement)) {
      expectation.kind = Expectation::Kind::kInvalid;
      expectation.reason = "the result is not an integer";
    }
    return expectation;
  } catch (const InvalidInput& error) {
    return {.kind = Expectation::Kind::kInvalid, .reason = error.what()};
  } catch (const UnspecifiedCall&) {
    return {.kind = Expectation::Kind::kUnspecified};
  } catch (const NoKernel&) {  // an output past the size limit
    return {.kind = Expectation::Kind::kUnspecified};
  }
}

std::optional<LawBroken> FindBrokenLaw(const Law& law, const OpCall& call,
                                       const std::vector<Tensor>& outputs) try {
  law({call.node, call.inputs, ArraysOf(call.inputs)}, ArraysOf(outputs));
  return std::nullopt;
} catch (const LawBroken& error) {
  return error;
}

Arrays ResultOf(std::string_view op, const AttrMap& attrs, Arrays inputs) {
  static const pb::OpDef kWithoutDefaults;
  std::vector<Tensor> tensors;
  tensors.reserve(inputs.size());
  for (const Array& input : inputs) tensors.push_back(TensorOf(input));
  const OpNode node{.op = &kWithoutDefaults, .attrs = attrs};
  return kernels::GetOp(op).check.definition({node, tensors, std::move(inputs)});
}

}  // namespace opcompat::judge
