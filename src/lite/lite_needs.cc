#include "lite/lite_needs.h"

#include <algorithm>
#include <set>

namespace opcompat {
namespace {

std::vector<LiteOperand> LiteOperandsAt(const std::vector<int>& positions,
                                        const LiteSubgraph& subgraph) {
  std::vector<LiteOperand> operands;
  operands.reserve(positions.size());
  for (const int at : positions) {
    const LiteTensor& tensor = subgraph.tensors[at];
    operands.push_back({tensor.type, tensor.scales, tensor.shape});
  }
  return operands;
}

// Adds what some tensors need. `nodes` counts once for each need, however many of them have it.
void AddTensorNeeds(const std::vector<const LiteTensor*>& tensors, const NodeTally& nodes,
                    LiteNeeds& needs) {
  std::set<int> types;
  for (const LiteTensor* tensor : tensors) types.insert(tensor->type);
  for (const int type : types) needs.types[type].Add(nodes);
  const auto add = [&](std::optional<NodeTally>& need, const auto& has_need) {
    if (std::ranges::any_of(tensors, has_need)) (need ? *need : need.emplace()).Add(nodes);
  };
  add(needs.per_axis_scales, [](const LiteTensor* tensor) { return tensor->scales > 1; });
  add(needs.other_quantization, &LiteTensor::has_other_quantization);
  add(needs.outside_data, &LiteTensor::is_outside);
}

void AddNodeNeeds(const LiteModel& model, const LiteSubgraph& subgraph, const LiteNode& node,
                  LiteNeeds& needs) {
  const NodeTally tally = TallyOfLiteNode(model, subgraph, node);
  const LiteTensor options{.is_outside = true};
  std::vector<const LiteTensor*> tensors;
  for (const int at : node.inputs) tensors.push_back(&subgraph.tensors[at]);
  for (const int at : node.outputs) tensors.push_back(&subgraph.tensors[at]);
  if (node.is_outside) tensors.push_back(&options);
  AddTensorNeeds(tensors, tally, needs);

  const LiteOpCode& op = model.ops[node.op];
  if (op.is_custom()) {
    if (subgraph.CanRun()) needs.customs[op.custom_name].nodes.Add(tally);
    return;
  }
  LiteNeeds::Builtin& builtin = needs.builtins[{op.code, op.version}];
  builtin.nodes.Add(tally);
  if (!subgraph.CanRun()) return;
  if (op.code == kLiteReshapeCode && !node.has_options) needs.reshapes_by_input.Add(tally);
  const LiteOperands operands{LiteOperandsAt(node.inputs, subgraph),
                              LiteOperandsAt(node.outputs, subgraph)};
  const LiteKernelUse types = operands.ByTypes();
  const LiteKernelUse rank = operands.ByRank();
  for (const auto& use : {std::optional(types), std::optional(rank), operands.ByScales()}) {
    if (!use) continue;
    builtin.kernels.try_emplace(use->key, LiteNeeds::Kernel{*use, types.key})
        .first->second.nodes.Add(tally);
  }
  builtin.kernels.at(rank.key).is_wide_broadcast |= operands.BroadcastsBeyondFourDimensions();
}

}  // namespace

LiteNeeds::LiteNeeds(const LiteModel& model) {
  for (const LiteOpCode& op : model.ops) {
    if (op.is_custom()) {
      customs[op.custom_name].is_flex = op.is_flex();
      customs[op.custom_name].has_other_version |= op.version != 1;
    } else {
      builtins[{op.code, op.version}].lacks_short_code |=
          op.short_code != std::min(op.code, kLiteLastShortCode);
    }
  }
  for (const LiteSubgraph& subgraph : model.subgraphs) {
    // An interpreter reads every tensor, even one that no node uses.
    std::vector<const LiteTensor*> tensors;
    tensors.reserve(subgraph.tensors.size());
    for (const LiteTensor& tensor : subgraph.tensors) tensors.push_back(&tensor);
    AddTensorNeeds(tensors, {}, *this);
    for (const LiteNode& node : subgraph.nodes) AddNodeNeeds(model, subgraph, node, *this);
  }
}

NodeTally TallyOfLiteNode(const LiteModel& model, const LiteSubgraph& subgraph,
                          const LiteNode& node) {
  const std::vector<int>& tensors = node.outputs.empty() ? node.inputs : node.outputs;
  return {.count = 1,
          .name = tensors.empty() ? "" : subgraph.tensors[tensors[0]].name,
          .function = &subgraph == model.subgraphs.data() ? "" : subgraph.name};
}

}  // namespace opcompat
