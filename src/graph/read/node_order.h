#pragma once

#include <vector>

#include "graph/graph.h"

namespace opcompat {

struct NodeOrder {
  // The position of every node, in an order in which TensorFlow can build them. The nodes that
  // wait on a cycle come last.
  std::vector<int> positions{};
  // A node of a cycle that is not a loop's, or kNowhere.
  int on_cycle = kNowhere;
};

// Keeps the given order as far as the inputs allow.
NodeOrder OrderNodes(const std::vector<Node>& nodes);

}  // namespace opcompat
