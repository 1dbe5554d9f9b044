#include "verify/modes/graph_cases.h"

#include <algorithm>
#include <utility>

#include "kernels/feeders.h"
#include "kernels/judge/judge.h"
#include "verify/compare/extreme_values.h"
#include "verify/modes/compiled_cases.h"

namespace opcompat {
namespace {

// The optimizer's rewrites do not depend on sizes, so long sums and sweeps would only cost time.
constexpr std::int64_t kLargestGraphInput = 4000;
// Enough elements for ties and for values of both signs.
constexpr std::int64_t kLargestFedInput = 100;

bool IsSpecifiedCall(std::string_view reference, const OpCall& call) {
  return reference.empty() ||
         judge::Judge(reference, call).kind == judge::Expectation::Kind::kOutputs;
}

// Optimizers simplify arithmetic with these constants, so a scalar operand also takes each of them.
void AddSpecialScalars(std::string_view reference, std::vector<inputs::Case>& cases) {
  std::vector<inputs::Case> added;
  for (std::size_t input = 0; input < 2; ++input) {
    const auto has_scalar = std::ranges::find_if(cases, [&](const inputs::Case& given) {
      return given.is_elementwise && given.call.inputs.size() == 2 &&
             given.call.inputs[input].rank() == 0;
    });
    if (has_scalar == cases.end()) continue;
    for (const judge::Real value : {0.0, 1.0, -1.0, 2.0, 3.0, 0.5, -0.5}) {
      inputs::Case special = *has_scalar;
      const auto scalar = inputs::TensorWith(special.call.inputs[input].dtype, {}, {value});
      if (!scalar) continue;
      special.call.inputs[input] = *scalar;
      const judge::Expectation expectation = judge::Judge(reference, special.call);
      if (expectation.outputs.empty()) continue;
      inputs::KeepElements(special.call, expectation.outputs[0],
                           [](const judge::Element& element) { return element.IsSpecified(); });
      added.push_back(std::move(special));
    }
  }
  cases.insert(cases.end(), added.begin(), added.end());
}

// A scalar operand of an elementwise op stays a constant, and the vector is fed.
std::size_t InputToFeed(std::string_view reference, const inputs::Case& given) {
  const std::vector<Tensor>& values = given.call.inputs;
  const auto vector = std::ranges::find(values, 1, &Tensor::rank);
  if (given.is_elementwise && vector != values.end()) return vector - values.begin();
  return reference.empty() ? 0 : FirstDataInput(reference, given.call).value_or(0);
}

// Returns the single whose fed input has the most ordinary elements, and another with other attrs
// or constants if there is one.
std::vector<const GraphCase*> SinglesToFeed(std::span<const GraphCase> singles) {
  std::vector<const GraphCase*> fit;
  const auto fed = [](const GraphCase* single) -> const Tensor& {
    return single->graph.call.inputs[single->graph.fed_input];
  };
  for (const GraphCase& single : singles) {
    const std::vector<Tensor>& values = single.graph.call.inputs;
    if (!values.empty() && fed(&single).size() > 0 && fed(&single).size() <= kLargestFedInput &&
        fed(&single).dtype != pb::DT_STRING && std::ranges::none_of(values, HasExtremeElement)) {
      fit.push_back(&single);
    }
  }
  if (fit.empty()) return fit;
  const GraphCase* largest =
      std::ranges::max(fit, {}, [&](const GraphCase* single) { return fed(single).size(); });
  const bool is_unary =
      largest->graph.call.inputs.size() == 1 && fit[0]->graph.call.node.attrs.size() <= 1;
  if (largest == fit[0] || is_unary) return {largest};
  return {largest, fit[0]};
}

// Runs a feeder. A function such as a logarithm takes only some numbers, so each element that gives
// no ordinary result is drawn again.
Outcome RunWithinDomain(OpCall& feeding, Backend& backend, inputs::Random& random) {
  using enum inputs::Fill;
  Outcome outcome = backend.Run(feeding);
  Tensor& input = feeding.inputs[0];
  for (const inputs::Fill fill : {kPositive, kNearOne, kPositive, kNearOne, kPositive, kNearOne}) {
    if (outcome.outputs.size() != 1 || outcome.outputs[0].shape != input.shape ||
        !HasExtremeElement(outcome.outputs[0])) {
      break;
    }
    const Tensor other = inputs::RandomTensor(input.dtype, input.shape, fill, random);
    for (std::int64_t offset = 0; offset < input.size(); ++offset) {
      if (IsExtreme(outcome.outputs[0], offset))
        judge::Store(input, offset, judge::Load(other, offset));
    }
    outcome = backend.Run(feeding);
  }
  return outcome;
}

}  // namespace

std::vector<GraphCase> SingleOpGraphs(std::string_view reference,
                                      std::span<const inputs::Case> cases, std::size_t limit,
                                      Backend& backend, std::optional<std::string>& no_kernel) {
  std::vector<inputs::Case> small;
  for (const inputs::Case& given : cases) {
    const auto is_large = [](const Tensor& input) { return input.size() > kLargestGraphInput; };
    if (std::ranges::none_of(given.call.inputs, is_large)) small.push_back(given);
  }
  small = JoinElementwiseCases(std::move(small));
  if (!reference.empty()) AddSpecialScalars(reference, small);
  // A limit must not cut off the elementwise cases, which hold most of the values.
  std::ranges::stable_sort(small, std::greater(), &inputs::Case::is_elementwise);

  std::vector<GraphCase> graphs;
  for (inputs::Case& given : small) {
    if (graphs.size() == limit) break;
    if (!IsSpecifiedCall(reference, given.call)) continue;
    Outcome outcome = backend.Run(given.call);
    if (outcome.kind == Outcome::Kind::kNoKernel) no_kernel = outcome.message;
    // A kernel that crashes by itself is a matter for the plain mode, and each crash costs a
    // restart.
    if (outcome.kind == Outcome::Kind::kCrashed || outcome.kind == Outcome::Kind::kHung) break;
    if (outcome.kind != Outcome::Kind::kOutputs) continue;
    const std::size_t fed_input = InputToFeed(reference, given);
    graphs.push_back(
        {{std::move(given.call), fed_input}, std::move(outcome.outputs), given.is_elementwise});
  }
  return graphs;
}

std::vector<GraphCase> PairGraphs(std::string_view reference, std::span<const GraphCase> singles,
                                  Backend& backend, std::uint32_t seed) {
  std::vector<GraphCase> graphs;
  const OpFinder find_op = [&](std::string_view name) { return backend.FindOp(name); };
  for (const GraphCase* single : SinglesToFeed(singles)) {
    const auto& [call, fed_input, no_feeder] = single->graph;
    if (!reference.empty() && FirstDataInput(reference, call) != fed_input &&
        !single->is_elementwise)
      continue;
    const Tensor& fed = call.inputs[fed_input];
    inputs::Random random(seed, CompilationKey(call));
    for (OpCall& feeding :
         FeederCalls(fed.dtype, fed.shape, inputs::Fill::kOrdinary, find_op, random)) {
      if (!backend.MayHaveKernel(feeding.node.op->name(), "T", fed.dtype)) continue;
      Outcome between = RunWithinDomain(feeding, backend, random);
      if (between.outputs.size() != 1) continue;
      OpCall fed_call = call;
      fed_call.inputs[fed_input] = std::move(between.outputs[0]);
      Outcome outcome = backend.Run(fed_call);
      if (outcome.kind == Outcome::Kind::kCrashed || outcome.kind == Outcome::Kind::kHung)
        return graphs;
      if (outcome.kind != Outcome::Kind::kOutputs) continue;
      fed_call.inputs[fed_input] = std::move(feeding.inputs[0]);
      Feeder feeder{feeding.node, {feeding.inputs.begin() + 1, feeding.inputs.end()}};
      graphs.push_back({{std::move(fed_call), fed_input, std::move(feeder)},
                        std::move(outcome.outputs),
                        single->is_elementwise});
    }
  }
  return graphs;
}

}  // namespace opcompat
