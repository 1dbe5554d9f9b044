#include "graph/walk.h"

namespace opcompat {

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

std::vector<int> NodeWalker::Needs(const Signature& signature) {
  Tensors fed;
  for (const SignatureTensor& input : signature.inputs) fed.emplace(input.node, input.index);
  std::vector<int> roots;
  for (const SignatureTensor& output : signature.outputs) {
    if (!fed.contains({output.node, output.index})) roots.push_back(output.node);
  }
  return Needs(roots, fed);
}

}  // namespace opcompat
