#include "verify/real/baseline_backend.h"

#include <utility>

#include "registry/attr_value.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

Outcome NotInBaseline() {
  return {.kind = Outcome::Kind::kNoKernel, .message = "the baseline lacks the op or an attr"};
}

}  // namespace

std::optional<OpNode> BaselineBackend::OwnNode(const OpNode& node) const {
  OpNode own{.op = FindOp(node.op->name())};
  if (own.op == nullptr || own.op->input_arg_size() != node.op->input_arg_size())
    return std::nullopt;
  for (const pb::AttrDef& attr : node.op->attr()) {
    const pb::AttrValue* value = node.Find(attr.name());
    if (value == nullptr) continue;
    if (FindAttr(*own.op, attr.name()) != nullptr) {
      own.attrs[attr.name()] = *value;
    } else if (!AttrValuesEqual(*value, attr.default_value())) {
      return std::nullopt;
    }
  }
  for (const pb::AttrDef& attr : own.op->attr()) {
    if (own.Find(attr.name()) == nullptr) return std::nullopt;
  }
  return own;
}

Outcome BaselineBackend::Run(const OpCall& call) {
  std::optional<OpNode> node = OwnNode(call.node);
  return node ? RuntimeBackend::Run({*std::move(node), call.inputs}) : NotInBaseline();
}

std::optional<InferredOutputs> BaselineBackend::InferShapes(
    const OpNode& node, const std::vector<PartialInput>& inputs) {
  const std::optional<OpNode> own = OwnNode(node);
  return own ? RuntimeBackend::InferShapes(*own, inputs) : std::nullopt;
}

Outcome BaselineBackend::RunGraphs(std::span<const CallGraph> graphs, bool is_optimized) {
  std::vector<CallGraph> own(graphs.begin(), graphs.end());
  const auto make_own = [&](OpNode& node) {
    const std::optional<OpNode> replacement = OwnNode(node);
    if (replacement) node = *replacement;
    return replacement.has_value();
  };
  for (CallGraph& graph : own) {
    if (!make_own(graph.call.node) || (graph.feeder && !make_own(graph.feeder->node)))
      return NotInBaseline();
  }
  return RuntimeBackend::RunGraphs(own, is_optimized);
}

}  // namespace opcompat
