#include "model/index/graph_shapes.h"

#include "graph/node_values.h"

namespace opcompat {
namespace {

Wiring::OpLookup OpsOfRelease(const Release& release) {
  return [&release](std::string_view name) {
    const OpEntry* op = release.FindOp(name);
    return op == nullptr ? nullptr : op->def.get();
  };
}

}  // namespace

GraphShapes::GraphShapes(const GraphIndex& index, Targets& targets)
    : wiring(index.graph(), OpsOfRelease(targets.NewestMeasured())),
      run(wiring, [&index](int node) { return index.SiteOf(0, node).Runs(); }) {}

ShapedNode GraphShapes::Of(int body, int node) const {
  const Node& own = wiring.graph().bodies[body].nodes[node];
  ShapedNode shaped{.def = own.form->node, .output = run.OutputOf(body, node, 0).shape};
  for (const TensorSource& input : own.inputs) shaped.inputs.push_back(run.Of(body, input));
  const std::span<const int> tensors = wiring.Of(body).InputsOf(node);
  shaped.has_equal_inputs =
      tensors.size() == 2 && tensors[0] == tensors[1] && tensors[0] != kNowhere;
  shaped.asks_for_lowering =
      !own.form->references.empty() && ReadAttr(own, kLoweringAttr).value_or(pb::AttrValue()).b();
  return shaped;
}

}  // namespace opcompat
