#include "verify/compare/shape_function.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "verify/compare/describe.h"
#include "verify/compare/scratch_outputs.h"
#include "verify/rules.h"

namespace opcompat {
namespace {

using PartialInputs = std::vector<PartialInput>;

// Only this many calls of an op are also asked about with unknown sizes.
constexpr std::size_t kCallsWithUnknownSizes = 8;

// A model usually has such an input as a constant, and a shape function may read it.
bool IsLikelyConstant(const Tensor& input) {
  constexpr std::int64_t kMostElements = 16;
  return input.rank() == 0 || (IsPlainInteger(input.dtype) && input.size() <= kMostElements);
}

PartialInputs AllKnown(const OpCall& call) {
  PartialInputs inputs;
  for (const Tensor& input : call.inputs)
    inputs.push_back({{input.shape}, IsLikelyConstant(input) ? &input : nullptr});
  return inputs;
}

// Returns the inputs with no constants, then with the rank of one unknown, then with one size.
std::vector<PartialInputs> PartlyUnknown(const PartialInputs& known) {
  constexpr std::size_t kMostInputs = 6;
  std::vector<PartialInputs> variants{known};
  for (PartialInput& input : variants[0]) input.value = nullptr;
  for (std::size_t input = 0; input < std::min(known.size(), kMostInputs); ++input) {
    variants.emplace_back(known)[input] = {};
    for (std::size_t axis = 0; axis < known[input].shape.dims->size(); ++axis) {
      PartialInput& changed = variants.emplace_back(known)[input];
      changed.value = nullptr;
      (*changed.shape.dims)[axis] = kUnknownSize;
    }
  }
  return variants;
}

bool Contradicts(const PartialShape& inferred, const Shape& real) {
  const auto fits = [](std::int64_t size, std::int64_t real_size) {
    return size == kUnknownSize || size == real_size;
  };
  return inferred.dims && !std::ranges::equal(*inferred.dims, real, fits);
}

std::string DescribeKnowledge(const OpCall& call, const PartialInputs& inputs) {
  std::vector<std::string> parts;
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    parts.push_back(
        inputs[input].value != nullptr
            ? fmt::format("{} = {}", args[input]->name(), DescribeTensor(*inputs[input].value))
            : fmt::format("{} of shape {}", args[input]->name(),
                          DescribePartialShape(inputs[input].shape)));
  }
  return Join(parts, ", ");
}

std::optional<Fault> FindShapeFault(const OpCall& call, const std::vector<Tensor>& outputs,
                                    const PartialInputs& inputs, const InferredOutputs& inferred) {
  const auto fault = [&](bool is_gross, std::string what, std::vector<Detail> details) {
    details.insert(details.begin(),
                   {{"input", DescribeCall(call)}, {"known", DescribeKnowledge(call, inputs)}});
    const auto is_empty = [](const Tensor& input) { return input.size() == 0; };
    return Fault{.call = call,
                 .what = std::move(what),
                 .worst = {.is_gross = is_gross,
                           .has_extreme_input = std::ranges::any_of(call.inputs, is_empty)},
                 .details = std::move(details)};
  };
  if (inferred.error)
    return fault(false, "refuses inputs that the kernel takes", {{"error", *inferred.error}});
  const std::vector<const pb::ArgDef*> args = FlatOutputArgs(call.node);
  for (std::size_t output = 0; output < std::min(inferred.shapes.size(), outputs.size());
       ++output) {
    if (IsScratchOutput(*args.at(output)) ||
        !Contradicts(inferred.shapes[output], outputs[output].shape))
      continue;
    return fault(true, fmt::format("gives a wrong shape for '{}'", args.at(output)->name()),
                 {{"inferred", DescribePartialShape(inferred.shapes[output])},
                  {"kernel", DescribeShape(outputs[output].shape)}});
  }
  return std::nullopt;
}

}  // namespace

void ShapeFunctionCheck::Add(const OpCall& call, const std::vector<Tensor>& outputs) {
  std::vector<PartialInputs> variants{AllKnown(call)};
  // The values of data matter only as far as they show in the shapes of the outputs.
  std::string key;
  for (const auto& [name, value] : call.node.attrs) key += name + value.SerializeAsString();
  for (const auto* tensors : {&call.inputs, &outputs}) {
    for (const Tensor& tensor : *tensors) key += DescribeShape(tensor.shape);
  }
  if (!tried_.insert(key).second) return;
  if (tried_.size() <= kCallsWithUnknownSizes) {
    for (PartialInputs& inputs : PartlyUnknown(variants[0])) variants.push_back(std::move(inputs));
  }

  for (const PartialInputs& inputs : variants) {
    const std::optional<InferredOutputs> inferred = backend_.InferShapes(call.node, inputs);
    if (!inferred) return;
    has_compared_ |=
        std::ranges::any_of(inferred->shapes, [](auto& shape) { return shape.dims.has_value(); });
    std::optional<Fault> fault = FindShapeFault(call, outputs, inputs, *inferred);
    // A shape function may need a constant or a rank, and say so.
    if (!fault || (inferred->error && &inputs != variants.data())) continue;
    if (baseline_ != nullptr) {
      const std::optional<InferredOutputs> before = baseline_->InferShapes(call.node, inputs);
      fault->is_preexisting = before && FindShapeFault(call, outputs, inputs, *before);
    }
    const bool is_worse =
        !worst_ || (fault->is_preexisting == worst_->is_preexisting ? fault->IsWorseThan(*worst_)
                                                                    : worst_->is_preexisting);
    if (is_worse) worst_ = std::move(fault);
    return;
  }
}

std::optional<std::string> FindRefusalOfShapeFunction(const OpCall& call, Backend& backend) {
  return backend.InferShapes(call.node, AllKnown(call)).value_or(InferredOutputs()).error;
}

Finding ShapeFunctionFinding(const Fault& fault, Location location, std::string replay) {
  Finding finding = MakeFinding(kShapeFunctionWrong, fault.call.node.op->name(), "",
                                "the shape function " + fault.what, std::move(location));
  if (!fault.worst.is_gross) finding.severity = Severity::kWarning;
  finding.preexisting = fault.is_preexisting;
  finding.details = fault.details;
  finding.details.push_back({"replay", std::move(replay)});
  return finding;
}

}  // namespace opcompat
