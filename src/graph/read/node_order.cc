#include "graph/read/node_order.h"

#include <unordered_map>
#include <utility>

namespace opcompat {
namespace {

bool IsMerge(const Node& node) {
  return node.op() == "Merge" || node.op() == "RefMerge" || node.op() == "_XlaMerge";
}

bool IsNextIteration(const Node& node) {
  return node.op() == "NextIteration" || node.op() == "RefNextIteration";
}

// TensorFlow builds a node once its inputs are built. The Merge of a loop waits for one data input
// only, and not for its NextIteration.
struct Prerequisites {
  std::vector<int> sources{};
  // How many of them must be built.
  std::size_t needed = 0;
};

Prerequisites PrerequisitesOf(const Node& node, const std::vector<Node>& nodes) {
  Prerequisites waits{node.controls};
  bool closes_loop = false;
  for (const TensorSource& input : node.inputs) {
    if (input.node == kNowhere) continue;
    const bool is_back_edge = IsMerge(node) && IsNextIteration(nodes[input.node]);
    closes_loop = closes_loop || is_back_edge;
    if (!is_back_edge) waits.sources.push_back(input.node);
  }
  waits.needed = closes_loop ? node.controls.size() + 1 : waits.sources.size();
  return waits;
}

// Most nodes that cannot be built are only downstream of a cycle. Following such nodes from any of
// them leads onto it.
int FindCycle(int position, const std::vector<Node>& nodes, const std::vector<std::size_t>& unmet) {
  for (std::vector<bool> is_seen(nodes.size()); !is_seen[position];) {
    is_seen[position] = true;
    for (const int source : PrerequisitesOf(nodes[position], nodes).sources) {
      if (unmet[source] == 0) continue;
      position = source;
      break;
    }
  }
  return position;
}

}  // namespace

NodeOrder OrderNodes(const std::vector<Node>& nodes) {
  NodeOrder order;
  order.positions.reserve(nodes.size());
  // For each node, the number of inputs that it still waits for. It is 0 once the node is built.
  std::vector<std::size_t> unmet(nodes.size(), 1);
  std::unordered_map<int, std::vector<int>> waiting_for;
  for (int position = 0; std::cmp_less(position, nodes.size()); ++position) {
    Prerequisites waits = PrerequisitesOf(nodes[position], nodes);
    for (const int source : waits.sources) {
      if (unmet[source] > 0) {
        waiting_for[source].push_back(position);
      } else if (waits.needed > 0) {
        --waits.needed;
      }
    }
    unmet[position] = waits.needed;
    if (waits.needed > 0) continue;
    std::size_t next = order.positions.size();
    for (order.positions.push_back(position); next < order.positions.size(); ++next) {
      const auto readers = waiting_for.extract(order.positions[next]);
      if (readers.empty()) continue;
      for (const int reader : readers.mapped()) {
        if (unmet[reader] > 0 && --unmet[reader] == 0) order.positions.push_back(reader);
      }
    }
  }
  for (int position = 0; std::cmp_less(position, nodes.size()); ++position) {
    if (unmet[position] == 0) continue;
    if (order.on_cycle == kNowhere) order.on_cycle = FindCycle(position, nodes, unmet);
    order.positions.push_back(position);
  }
  return order;
}

}  // namespace opcompat
