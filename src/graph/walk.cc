#include "graph/walk.h"

#include <map>

namespace opcompat {
namespace {

NodeWalker::Tensors TensorsFedBy(const Signature& signature) {
  NodeWalker::Tensors fed;
  for (const SignatureTensor& input : signature.inputs) fed.emplace(input.node, input.index);
  return fed;
}

}  // namespace

std::vector<int> NodeWalker::Needs(const std::vector<int>& roots, const Tensors& fed) {
  ++walks_;
  std::vector<int> found;
  const auto add = [&](int node) {
    if (node != kNowhere && std::exchange(last_walk_[node], walks_) != walks_) {
      found.push_back(node);
    }
  };
  for (const int root : roots) add(root);
  for (std::size_t next = 0; next < found.size();) {
    const Node& node = body_.nodes[found[next++]];
    for (const TensorSource& input : node.inputs) {
      if (!fed.contains({input.node, input.index})) add(input.node);
    }
    // Feeding a placeholder also stands in for it as a control input.
    for (const int control : node.controls) {
      if (body_.nodes[control].op() != "Placeholder" || !fed.contains({control, 0})) add(control);
    }
  }
  return found;
}

std::vector<int> NodeWalker::NeedsOf(std::span<const Signature* const> signatures) {
  const Tensors fed = TensorsFedBy(*signatures.front());
  std::vector<int> roots;
  for (const Signature* signature : signatures) {
    for (const SignatureTensor& output : signature->outputs) {
      if (!fed.contains({output.node, output.index})) roots.push_back(output.node);
    }
  }
  return Needs(roots, fed);
}

std::vector<std::vector<const Signature*>> SignaturesByInputs(const Graph& graph) {
  std::map<NodeWalker::Tensors, std::size_t> positions;
  std::vector<std::vector<const Signature*>> groups;
  for (const Signature& signature : graph.signatures) {
    const auto [position, is_new] = positions.try_emplace(TensorsFedBy(signature), groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(&signature);
  }
  return groups;
}

}  // namespace opcompat
