#include "graph/shapes/node_flow.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "graph/node_def.h"

namespace opcompat {
namespace {

bool IsOpOrItsRefTwin(const Node& node, std::string_view op) {
  const std::string_view name = node.op();
  return name == op || (name.starts_with("Ref") && name.substr(3) == op);
}

}  // namespace

std::vector<bool> NodesOfResults(const Body& function) {
  std::unordered_set<std::string_view> control_outputs;
  for (const auto& entry : function.def.control_ret()) control_outputs.insert(entry.value());
  std::vector<int> roots;
  for (const TensorSource& result : function.results) roots.push_back(result.node);
  for (int node = 0; node < std::ssize(function.nodes); ++node) {
    if (control_outputs.contains(function.nodes[node].name)) roots.push_back(node);
  }
  std::vector<bool> is_needed(function.nodes.size());
  for (const int node : NodeWalker(function).Needs(roots)) is_needed[node] = true;
  return is_needed;
}

std::vector<bool> NodesBehindSwitches(const Body& body) {
  // For each node, how many branches and loops enclose the nodes that read it.
  std::vector<int> nesting(body.nodes.size());
  std::vector<bool> is_behind(body.nodes.size());
  for (int position = 0; position < std::ssize(body.nodes); ++position) {
    const Node& node = body.nodes[position];
    int depth = 0;
    bool starts_loop = false;
    for (const TensorSource& input : node.inputs) {
      if (input.node != kNowhere) depth = std::max(depth, nesting[input.node]);
      starts_loop = starts_loop || input.node >= position;
    }
    for (const int control : node.controls) {
      if (control != kNowhere) depth = std::max(depth, nesting[control]);
    }
    const bool joins = IsOpOrItsRefTwin(node, "Merge") && !starts_loop && node.inputs.size() > 1;
    if (joins || IsOpOrItsRefTwin(node, "Exit")) depth = std::max(depth - 1, 0);
    is_behind[position] = depth > 0;
    nesting[position] =
        depth + (IsOpOrItsRefTwin(node, "Switch") || node.op() == "_SwitchN" ? 1 : 0);
  }
  return is_behind;
}

NodeWalker::Tensors ReplaceableTensors(const Graph& graph) {
  const std::vector<Node>& nodes = graph.main().nodes;
  NodeWalker::Tensors tensors;
  for (const Signature& signature : graph.signatures) {
    for (const SignatureTensor& input : signature.inputs) {
      if (input.node == kNowhere || nodes[input.node].op().starts_with("Placeholder")) continue;
      tensors.emplace(input.node, input.index);
    }
  }
  // For each node, the variable whose ref it would hand on.
  std::vector<int> variables(nodes.size(), kNowhere);
  for (int position = 0; position < std::ssize(nodes); ++position) {
    const Node& node = nodes[position];
    const int source = node.inputs.empty() ? kNowhere : node.inputs[0].node;
    variables[position] = source == kNowhere ? position : variables[source];
    if (node.op() != "Assign") continue;
    const pb::AttrValue* validates = FindNodeAttr(node.form->node, "validate_shape");
    if (validates != nullptr && !validates->b()) tensors.emplace(variables[position], 0);
  }
  return tensors;
}

}  // namespace opcompat
