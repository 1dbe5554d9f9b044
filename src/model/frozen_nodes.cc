#include "model/frozen_nodes.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "graph/node_def.h"
#include "graph/walk.h"
#include "model/index/sites.h"

namespace opcompat {
namespace {

bool IsOpAmong(std::string_view op, std::initializer_list<std::string_view> ops) {
  return std::ranges::count(ops, op) > 0;
}

bool IsVariableOrRead(std::string_view op) {
  return IsOpAmong(op, {"Variable", "VariableV2", "VarHandleOp", "ReadVariableOp",
                        "DisableCopyOnRead", "VarIsInitializedOp", "IsVariableInitialized"});
}

bool IsVariableWrite(std::string_view op) {
  return op.starts_with("Assign") || op.starts_with("Apply") || op.starts_with("SparseApply") ||
         op.starts_with("ResourceApply") || op.starts_with("ResourceSparseApply") ||
         op.starts_with("ResourceScatter") || op == "ResourceStridedSliceAssign" ||
         (op.starts_with("Scatter") && !IsOpAmong(op, {"ScatterNd", "ScatterNdNonAliasingAdd"}));
}

std::string_view OpAfterFreezing(std::string_view op) {
  if (op == "ResourceGather") return "GatherV2";
  if (op == "ResourceGatherNd") return "GatherNd";
  return op == "VariableShape" ? "Shape" : op;
}

// Freezing leaves the call of a function that XLA compiles, as with jit_compile=True.
bool IsInlined(const Node& node, const Graph& graph) {
  return std::ranges::any_of(node.form->references, [&](const FunctionReference& reference) {
    return reference.body != kNowhere && !CompilesFunction(*node.form, reference, graph) &&
           (reference.attr.empty() || IsPartitionedCall(node.form->node));
  });
}

// Finds the nodes that save, restore or initialize variables, and the bookkeeping that follows
// them. An assignment initializes if no input of the model flows into its value.
std::vector<int> VariableUpkeep(const Body& main) {
  std::vector<bool> is_checkpoint(main.nodes.size()), is_fed(main.nodes.size());
  std::vector<int> upkeep;
  for (int position = 0; std::cmp_less(position, main.nodes.size()); ++position) {
    const Node& node = main.nodes[position];
    const auto follows = [&](const std::vector<bool>& marked) {
      const auto is_marked = [&](int from) { return from != kNowhere && marked[from]; };
      return std::ranges::any_of(node.inputs, is_marked, &TensorSource::node) ||
             std::ranges::any_of(node.controls, is_marked);
    };
    is_checkpoint[position] =
        IsOpAmong(node.op(),
                  {"Save", "SaveV2", "SaveSlices", "Restore", "RestoreV2", "RestoreSlice"}) ||
        (IsOpAmong(node.op(), {"Identity", "MergeV2Checkpoints"}) && follows(is_checkpoint));
    const bool is_input =
        IsOpAmong(node.op(), {"Placeholder", "PlaceholderV2", "IteratorGetNext"}) ||
        node.op().starts_with("QueueDequeue") || node.op() == "PlaceholderWithDefault";
    is_fed[position] = !is_checkpoint[position] && (is_input || follows(is_fed));
    const bool initializes =
        IsOpAmong(node.op(), {"Assign", "AssignVariableOp"}) && !is_fed[position];
    if (is_checkpoint[position] || initializes) upkeep.push_back(position);
  }
  return upkeep;
}

// For a graph without signatures, returns which nodes of the main graph may be part of the model.
std::vector<bool> NodesBeyondUpkeep(const Body& main) {
  NodeWalker walker(main);
  std::vector<bool> is_root(main.nodes.size(), true);
  for (const int node : walker.Needs(VariableUpkeep(main))) is_root[node] = false;
  std::vector<int> roots;
  for (int node = 0; std::cmp_less(node, is_root.size()); ++node) {
    // A NoOp only groups other nodes, such as all the initializers.
    if (is_root[node] && main.nodes[node].op() != "NoOp") roots.push_back(node);
  }
  std::vector<bool> is_needed(main.nodes.size());
  for (const int node : walker.Needs(roots)) is_needed[node] = true;
  return is_needed;
}

}  // namespace

FrozenNode::Role RoleOfOp(std::string_view op) {
  if (IsVariableWrite(op)) return FrozenNode::Role::kWritesVariable;
  if (op == "Assert") return FrozenNode::Role::kAsserts;
  return IsOpAmong(op, {"Const", "Identity", "IdentityN", "NoOp", "Placeholder"})
             ? FrozenNode::Role::kStructure
             : FrozenNode::Role::kComputes;
}

std::vector<FrozenNode> FrozenNodes(const Graph& graph) {
  const Sites sites(graph);
  const std::vector<bool> is_needed = graph.signatures.empty()
                                          ? NodesBeyondUpkeep(graph.main())
                                          : std::vector<bool>(graph.main().nodes.size(), true);
  std::vector<FrozenNode> frozen;
  for (int body = 0; std::cmp_less(body, graph.bodies.size()); ++body) {
    const std::vector<Node>& nodes = graph.bodies[body].nodes;
    for (int position = 0; std::cmp_less(position, nodes.size()); ++position) {
      const Node& node = nodes[position];
      const Site site = sites.Of(body, position);
      if (site.purpose != Purpose::kSignature || site.is_pruned) continue;
      if ((body == 0 && !is_needed[position]) || IsVariableOrRead(node.op()) ||
          IsInlined(node, graph)) {
        continue;
      }
      frozen.push_back({body, position, OpAfterFreezing(node.op()), RoleOfOp(node.op())});
    }
  }
  return frozen;
}

}  // namespace opcompat
