#include "graph/shapes/run_shapes.h"

#include <algorithm>
#include <set>
#include <utility>

#include "graph/node_def.h"
#include "graph/shapes/declared.h"
#include "graph/shapes/node_flow.h"

namespace opcompat {

RunShapes::RunShapes(const Wiring& wiring, IsReached is_reached)
    : ShapeWalk(wiring, ShapeStage::kRun),
      is_reached_(std::move(is_reached)),
      replaceable_(ReplaceableTensors(graph())),
      flows_(graph().bodies.size()),
      tensors_(graph().bodies.size()),
      has_other_use_(graph().bodies.size()) {
  roots_.emplace_back(&VisitRoot(0, {}), false);
  std::set<int> offered;
  for (const auto& saved : graph().objects.concrete_functions()) {
    const auto function = graph().functions.find(saved.key());
    if (function != graph().functions.end()) offered.insert(function->second);
  }
  // Without signatures, the functions of the saved objects are all that the model offers.
  for (const int function : offered) VisitFromOutside(function, !graph().signatures.empty());
  VisitOtherUses();
  // Python can still call the functions that are left, as gradients for example.
  const std::size_t reported = roots_.size();
  for (int function = 1; function < std::ssize(tensors_); ++function) {
    if (!tensors_[function]) VisitFromOutside(function, true);
  }
  VisitOtherUses();
  roots_.resize(reported);
}

void RunShapes::VisitFromOutside(int function, bool may_never_run) {
  KnownTensors args = DeclaredArgs(ShapeStage::kRun, graph().bodies[function]);
  roots_.emplace_back(&VisitRoot(function, std::move(args)), may_never_run);
}

void RunShapes::VisitOtherUses() {
  while (!unvisited_uses_.empty()) {
    const int function = unvisited_uses_.back();
    unvisited_uses_.pop_back();
    roots_.emplace_back(&VisitRoot(function, KnownTensors(wiring().Of(function).arg_count())),
                        true);
  }
}

void RunShapes::NoteOtherUse(int function) {
  if (function == kNowhere || has_other_use_[function]) return;
  has_other_use_[function] = true;
  unvisited_uses_.push_back(function);
}

KnownTensor RunShapes::Of(int body, const TensorSource& tensor) const {
  const int number = wiring().TensorOf(body, tensor);
  return number == kNowhere || !tensors_[body] ? KnownTensor{} : (*tensors_[body])[number];
}

KnownTensor RunShapes::OutputOf(int body, int node, int index) const {
  return Of(body, {.node = node, .index = index});
}

const RunShapes::Flow& RunShapes::FlowOf(int body) {
  Flow& flow = flows_[body];
  if (!flow.is_needed.empty()) return flow;
  const Body& nodes = graph().bodies[body];
  flow.is_behind_switch = NodesBehindSwitches(nodes);
  if (nodes.is_function()) flow.is_needed = NodesOfResults(nodes);
  for (int node = 0; flow.is_needed.size() < nodes.nodes.size(); ++node) {
    flow.is_needed.push_back(is_reached_(node));
  }
  return flow;
}

const ShapeWalk::Visit* RunShapes::Call(Visit& visit, int node, int function,
                                        const KnownTensors& args, bool is_conditional) {
  const Visit* callee = Enter(function, args);
  if (callee == nullptr) NoteOtherUse(function);
  if (callee != nullptr) visit.calls.push_back({node, callee, is_conditional});
  return callee;
}

NodeShapes RunShapes::Step(Visit& visit, int node, const KnownTensors& inputs) {
  const Node& current = graph().bodies[visit.body].nodes[node];
  const std::string& op = current.op();
  const std::vector<FunctionReference>& references = current.form->references;
  NodeShapes shapes;
  if (references.empty()) {
    shapes = InferOp(current, inputs);
  } else if (op == "If" || op == "StatelessIf" || op == "Case" || op == "StatelessCase") {
    shapes.outputs = Branch(visit, node, inputs);
  } else if (op == "While" || op == "StatelessWhile") {
    shapes.outputs = Loop(visit, node, inputs);
  } else if (references.size() == 1 &&
             (IsPartitionedCall(current.form->node) || references[0].attr.empty())) {
    shapes.outputs = ResultsOf(Call(visit, node, references[0].body, inputs, false), visit, node);
  } else {
    for (const FunctionReference& reference : references) NoteOtherUse(reference.body);
  }
  for (int index = 0; visit.body == 0 && index < std::ssize(shapes.outputs); ++index) {
    if (replaceable_.contains({node, index})) shapes.outputs[index] = {};
  }
  return shapes;
}

void RunShapes::Finish(Visit& visit, KnownTensors tensors) {
  std::optional<KnownTensors>& known = tensors_[visit.body];
  for (std::size_t i = 0; known && i < tensors.size(); ++i) {
    tensors[i] = Generalize(tensors[i], (*known)[i]);
  }
  known = std::move(tensors);
  if (visit.faults.empty() && visit.calls.empty()) return;

  const Flow& flow = FlowOf(visit.body);
  std::erase_if(visit.faults, [&](const ShapeFault& fault) { return !flow.is_needed[fault.node]; });
  std::erase_if(visit.calls, [&](const Visit::Call& call) { return !flow.is_needed[call.node]; });
  for (ShapeFault& fault : visit.faults) {
    fault.is_uncertain = fault.is_uncertain || flow.is_behind_switch[fault.node];
    visit.always_fails = visit.always_fails || !fault.is_uncertain;
  }
  for (Visit::Call& call : visit.calls) {
    call.is_conditional = call.is_conditional || flow.is_behind_switch[call.node];
    visit.always_fails = visit.always_fails || (!call.is_conditional && call.callee->always_fails);
  }
}

std::vector<ShapeFault> RunShapes::Faults() const {
  std::vector<ShapeFault> faults;
  std::set<std::pair<const Visit*, bool>> seen;
  std::vector<std::pair<const Visit*, bool>> pending = roots_;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const auto [visit, is_conditional] = pending[next];
    for (ShapeFault fault : visit->faults) {
      fault.is_uncertain = fault.is_uncertain || is_conditional;
      faults.push_back(std::move(fault));
    }
    for (const Visit::Call& call : visit->calls) {
      const std::pair<const Visit*, bool> callee(call.callee,
                                                 is_conditional || call.is_conditional);
      if (seen.insert(callee).second) pending.push_back(callee);
    }
  }
  return faults;
}

}  // namespace opcompat
