#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "graph/graph.h"

namespace opcompat {

// Finds the nodes that must run for some others to run. A walk costs only as much as it finds.
class NodeWalker {
 public:
  // Pairs of a node and one of its outputs.
  using Tensors = std::set<std::pair<int, int>>;

  explicit NodeWalker(const Body& body) : body_(body), last_walk_(body.nodes.size()) {}

  // Returns `roots` and all that they depend on, other than through the tensors in `fed`. A root
  // may be kNowhere.
  std::vector<int> Needs(const std::vector<int>& roots, const Tensors& fed = {});

  // Returns the nodes that run when the inputs of the signatures are fed and their outputs are
  // fetched. They must all feed the same tensors.
  std::vector<int> NeedsOf(std::span<const Signature* const> signatures);

 private:
  const Body& body_;
  // For each node, the number of the last walk that found it.
  std::vector<std::size_t> last_walk_;
  std::size_t walks_ = 0;
};

// Groups the graph's signatures by the tensors that they feed, so that one walk serves a group.
std::vector<std::vector<const Signature*>> SignaturesByInputs(const Graph& graph);

}  // namespace opcompat
