#include "graph/shapes/shape_walk.h"

#include <algorithm>
#include <utility>

#include "graph/shapes/declared.h"

namespace opcompat {
namespace {

constexpr std::size_t kMostVisitsOfAFunction = 16;
constexpr int kDeepestVisit = 100;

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
  return callee != nullptr && std::ssize(callee->results) == count ? callee->results : KnownTensors{};
}

NodeShapes ShapeWalk::InferOp(const Node& node, const KnownTensors& inputs) const {
  const OpNode* op = wiring_->OpOf(node);
  if (op == nullptr || graph().functions.contains(node.op())) return {};
  if (node.op() == "Const") return InferConstant(stage_, node);
  return InferNode(stage_, *op, inputs, graph().versions.producer());
}

const ShapeWalk::Visit& ShapeWalk::Walk(Visit start) {
  Visit& visit = visits_.emplace_back(std::move(start));
  const BodyWiring& wires = wiring_->Of(visit.body);
  is_being_visited_[visit.body] = true;
  ++depth_;
  KnownTensors tensors(wires.tensor_count());
  std::copy_n(visit.args.begin(), wires.arg_count(), tensors.begin());
  const auto read = [&](std::span<const int> numbers, KnownTensors& known) {
    known.resize(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      known[i] = numbers[i] == kNowhere ? KnownTensor{} : tensors[numbers[i]];
    }
  };
  KnownTensors inputs;
  for (int node = 0; node < std::ssize(graph().bodies[visit.body].nodes); ++node) {
    read(wires.InputsOf(node), inputs);
    NodeShapes shapes = Step(visit, node, inputs);
    shapes.outputs.resize(wires.OutputCount(node));
    std::ranges::move(shapes.outputs, tensors.begin() + wires.first_output[node]);
    if (shapes.refusal.empty()) continue;
    ShapeFault& fault = visit.faults.emplace_back(ShapeFault{
        .body = visit.body, .node = node, .reason = shapes.refusal, .since = shapes.refused_since, .is_uncertain = shapes.may_pass});
    for (const KnownTensor& input : inputs) fault.inputs.push_back({input.shape});
  }
  read(wires.results, visit.results);
  --depth_;
  is_being_visited_[visit.body] = false;
  Finish(visit, std::move(tensors));
  return visit;
}

}  // namespace opcompat
