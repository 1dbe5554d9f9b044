#include "graph/shapes/import_shapes.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "graph/shapes/declared.h"
#include "kernels/shapes/history.h"

namespace opcompat {

std::vector<ShapeFault> ImportShapes::ImportGraph() { return FaultsBelow({&VisitRoot(0, {})}); }

std::vector<ShapeFault> ImportShapes::ImportEachFunction() {
  std::vector<const Visit*> roots;
  for (int body = 1; body < std::ssize(graph().bodies); ++body) {
    roots.push_back(&VisitRoot(body, DeclaredArgs(ShapeStage::kImport, graph().bodies[body])));
  }
  return FaultsBelow(std::move(roots));
}

std::vector<ShapeFault> ImportShapes::FaultsBelow(std::vector<const Visit*> pending) {
  std::vector<ShapeFault> faults;
  std::unordered_set<const Visit*> seen;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const Visit& visit = *pending[next];
    faults.insert(faults.end(), visit.faults.begin(), visit.faults.end());
    for (const Visit::Call& call : visit.calls) {
      if (seen.insert(call.callee).second) pending.push_back(call.callee);
    }
  }
  return faults;
}

NodeShapes ImportShapes::Step(Visit& visit, int node, const KnownTensors& inputs) {
  const Node& current = graph().bodies[visit.body].nodes[node];
  const auto& references = current.form->references;
  const auto call = std::ranges::find(references, true, &FunctionReference::is_call);
  NodeShapes shapes = call == references.end()
                          ? InferOp(current, inputs)
                          : NodeShapes{.outputs = Call(visit, node, call->body, inputs)};
  // The import ignores the declared shapes inside a function that it only calls.
  if (visit.is_root && shapes.refusal.empty()) {
    shapes.outputs.resize(wiring().Of(visit.body).OutputCount(node));
    ApplyOutputShapes(current, shapes);
  }
  return shapes;
}

// A function sees the constants that it is given, but its caller sees only the shapes it returns.
KnownTensors ImportShapes::Call(Visit& visit, int node, int function, KnownTensors args) {
  for (KnownTensor& arg : args) {
    arg.sizes.reset();
    arg.is_shape = false;
    arg.since = std::max(arg.since, arg.value ? kernels::kPassesConstantsSince : 0);
  }
  const Visit* callee = Enter(function, std::move(args));
  if (callee == nullptr) return {};
  visit.calls.push_back({.node = node, .callee = callee});
  KnownTensors outputs;
  for (const KnownTensor& result : ResultsOf(callee, visit, node)) {
    outputs.push_back({.shape = result.shape,
                       .contents = result.contents,
                       .since = std::max(result.since, kernels::kInfersCallsSince)});
  }
  return outputs;
}

void ImportShapes::Finish(Visit& visit, KnownTensors tensors) {
  if (visit.body == 0) main_tensors_ = std::move(tensors);
  for (ShapeFault& fault : visit.faults) {
    if (visit.body != 0) fault.since = std::max(fault.since, kernels::kInfersCallsSince);
  }
}

}  // namespace opcompat
