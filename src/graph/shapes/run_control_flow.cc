// How RunShapes follows If, Case and While.

#include <algorithm>
#include <utility>

#include "graph/shapes/run_shapes.h"

namespace opcompat {
namespace {

// The value of a scalar bool or int32.
std::optional<int> SelectorIn(const KnownTensor& tensor) {
  if (!tensor.value || tensor.value->rank() != 0) return std::nullopt;
  if (tensor.value->dtype == pb::DT_BOOL) return tensor.value->Get<std::uint8_t>(0);
  if (tensor.value->dtype == pb::DT_INT32) return tensor.value->Get<std::int32_t>(0);
  return std::nullopt;
}

std::vector<int> FunctionsIn(const Node& node, std::string_view attr) {
  std::vector<int> functions;
  for (const FunctionReference& reference : node.form->references) {
    if (reference.attr == attr) functions.push_back(reference.body);
  }
  return functions;
}

// The functions of which exactly one runs.
std::vector<int> PossibleBranches(const Node& node, std::optional<int> selector) {
  std::vector<int> branches = FunctionsIn(node, "branches");
  if (branches.empty()) {
    branches = FunctionsIn(node, "else_branch");
    for (const int function : FunctionsIn(node, "then_branch")) branches.push_back(function);
  }
  if (!selector || branches.empty()) return branches;
  // Any index out of range, like any true condition, selects the last.
  const bool is_listed = *selector >= 0 && *selector < std::ssize(branches);
  return {is_listed ? branches[*selector] : branches.back()};
}

KnownTensors GeneralizeAll(const KnownTensors& a, const KnownTensors& b) {
  KnownTensors general;
  for (std::size_t i = 0; i < a.size(); ++i) {
    general.push_back(i < b.size() ? Generalize(a[i], b[i]) : KnownTensor{});
  }
  return general;
}

}  // namespace

KnownTensors RunShapes::Branch(Visit& visit, int node, const KnownTensors& inputs) {
  if (inputs.empty()) return {};
  const KnownTensors args(inputs.begin() + 1, inputs.end());
  const std::vector<int> branches =
      PossibleBranches(graph().bodies[visit.body].nodes[node], SelectorIn(inputs[0]));
  const std::size_t first_call = visit.calls.size();
  std::optional<KnownTensors> outputs;
  bool all_fail = true;
  for (const int function : branches) {
    const Visit* callee = Call(visit, node, function, args, branches.size() > 1);
    const KnownTensors results = ResultsOf(callee, visit, node);
    outputs = outputs ? GeneralizeAll(*outputs, results) : results;
    all_fail = all_fail && callee != nullptr && callee->always_fails;
  }
  for (std::size_t call = first_call; all_fail && call < visit.calls.size(); ++call) {
    visit.calls[call].is_conditional = false;
  }
  return outputs.value_or(KnownTensors{});
}

// The first round has the exact inputs. Later rounds have what holds in all rounds so far.
KnownTensors RunShapes::Loop(Visit& visit, int node, const KnownTensors& inputs) {
  const Node& loop = graph().bodies[visit.body].nodes[node];
  const std::vector<int> conditions = FunctionsIn(loop, "cond");
  const std::vector<int> bodies = FunctionsIn(loop, "body");
  if (conditions.size() != 1 || bodies.size() != 1) return {};
  KnownTensors state = inputs;
  for (int round = 0;; ++round) {
    if (round == kMostLoopRounds) state = KnownTensors(state.size());
    const Visit* condition = Call(visit, node, conditions[0], state, round > 0);
    const std::optional<int> goes_on = condition != nullptr && condition->results.size() == 1
                                           ? SelectorIn(condition->results[0])
                                           : std::nullopt;
    if (goes_on == 0) return state;
    const Visit* body = Call(visit, node, bodies[0], state, round > 0 || !goes_on);
    KnownTensors next = GeneralizeAll(state, ResultsOf(body, visit, node));
    if (std::ranges::equal(state, next, KnowTheSame)) return state;
    state = std::move(next);
  }
}

}  // namespace opcompat
