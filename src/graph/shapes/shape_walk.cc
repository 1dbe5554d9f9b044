#include "graph/shapes/shape_walk.h"

#include <algorithm>
#include <utility>

#include "graph/shapes/declared.h"

namespace opcompat {
namespace {

constexpr std::size_t kMostVisitsOfAFunction = 16;
constexpr int kDeepestVisit = 100;

KnownTensors Select(const KnownTensors& tensors, std::span<const int> numbers) {
  KnownTensors selected(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] != kNowhere) selected[i] = tensors[numbers[i]];
  }
  return selected;
}

// Makes each guess cover the tensor that was inferred from it. Returns false if all already did.
bool Widen(std::map<int, KnownTensor>& guesses, const KnownTensors& tensors) {
  bool has_changed = false;
  for (auto& [number, guess] : guesses) {
    KnownTensor wider = Generalize(guess, tensors[number]);
    has_changed = has_changed || !KnowTheSame(guess, wider);
    guess = std::move(wider);
  }
  return has_changed;
}

}  // namespace

ShapeWalk::ShapeWalk(const Wiring& wiring, ShapeStage stage)
    : wiring_(&wiring),
      stage_(stage),
      calls_of_body_(graph().bodies.size()),
      is_being_visited_(graph().bodies.size()) {}

const ShapeWalk::Visit& ShapeWalk::VisitRoot(int body, KnownTensors args) {
  return Walk({.body = body, .is_root = true, .args = std::move(args)});
}

const ShapeWalk::Visit* ShapeWalk::Enter(int body, KnownTensors args) {
  if (body == kNowhere || is_being_visited_[body] || depth_ >= kDeepestVisit ||
      std::ssize(args) != wiring_->Of(body).arg_count()) {
    return nullptr;
  }
  const auto find = [&]() -> const Visit* {
    for (const Visit* visit : calls_of_body_[body]) {
      if (std::ranges::equal(visit->args, args, KnowTheSame)) return visit;
    }
    return nullptr;
  };
  if (const Visit* same = find()) return same;
  if (calls_of_body_[body].size() >= kMostVisitsOfAFunction) {
    args = KnownTensors(args.size());
    if (const Visit* general = find()) return general;
  }
  const Visit* visit = &Walk({.body = body, .args = std::move(args)});
  calls_of_body_[body].push_back(visit);
  return visit;
}

KnownTensors ShapeWalk::ResultsOf(const Visit* callee, const Visit& caller, int node) const {
  const int count = wiring_->Of(caller.body).OutputCount(node);
  return callee != nullptr && std::ssize(callee->results) == count ? callee->results
                                                                   : KnownTensors{};
}

NodeShapes ShapeWalk::InferOp(const Node& node, const KnownTensors& inputs) const {
  const OpNode* op = wiring_->OpOf(node);
  if (op == nullptr || graph().functions.contains(node.op())) return {};
  if (node.op() == "Const") return InferConstant(stage_, node);
  return InferNode(stage_, *op, inputs, graph().versions.producer());
}

const ShapeWalk::Visit& ShapeWalk::Walk(Visit start) {
  Visit& visit = visits_.emplace_back(std::move(start));
  is_being_visited_[visit.body] = true;
  ++depth_;
  KnownTensors tensors;
  Guesses guesses;
  // The import knows nothing of a tensor that comes round a loop, and neither does our last try.
  for (int tries = stage_ == ShapeStage::kRun ? kMostLoopRounds : 0;; --tries) {
    tensors = InferNodes(visit, tries > 0 ? &guesses : nullptr);
    if (tries == 0 || !Widen(guesses, tensors)) break;
    visit.faults.clear();
    visit.calls.clear();
  }
  visit.results = Select(tensors, wiring_->Of(visit.body).results);
  --depth_;
  is_being_visited_[visit.body] = false;
  Finish(visit, std::move(tensors));
  return visit;
}

KnownTensors ShapeWalk::InferNodes(Visit& visit, Guesses* guesses) {
  const BodyWiring& wires = wiring_->Of(visit.body);
  KnownTensors tensors(wires.tensor_count());
  std::copy_n(visit.args.begin(), wires.arg_count(), tensors.begin());
  for (int node = 0; node < std::ssize(graph().bodies[visit.body].nodes); ++node) {
    const std::span<const int> sources = wires.InputsOf(node);
    KnownTensors inputs = Select(tensors, sources);
    for (std::size_t i = 0; guesses != nullptr && i < sources.size(); ++i) {
      if (sources[i] < wires.first_output[node]) continue;
      const KnownTensor entering{.shape = inputs[0].shape, .contents = inputs[0].contents};
      inputs[i] = guesses->try_emplace(sources[i], entering).first->second;
    }
    NodeShapes shapes = Step(visit, node, inputs);
    shapes.outputs.resize(wires.OutputCount(node));
    std::ranges::move(shapes.outputs, tensors.begin() + wires.first_output[node]);
    if (shapes.refusal.empty()) continue;
    ShapeFault& fault = visit.faults.emplace_back(ShapeFault{.body = visit.body,
                                                             .node = node,
                                                             .reason = shapes.refusal,
                                                             .since = shapes.refused_since,
                                                             .is_uncertain = shapes.may_pass});
    for (const KnownTensor& input : inputs) fault.inputs.push_back({input.shape});
  }
  return tensors;
}

}  // namespace opcompat
