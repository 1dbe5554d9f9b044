#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "graph/graph.h"
#include "registry/op_node.h"

namespace opcompat {

// Numbers the tensors of one body: first its args, and then the outputs of each node. A tensor that
// cannot be identified is kNowhere.
struct BodyWiring {
  // The outputs of node i are numbered from first_output[i] up to first_output[i + 1].
  std::vector<int> first_output{};
  // The inputs of node i, with lists flattened, are at first_input[i] and on in `inputs`.
  std::vector<int> first_input{};
  std::vector<int> inputs{};
  std::vector<int> results{};

  int arg_count() const { return first_output.front(); }
  int tensor_count() const { return first_output.back(); }
  int OutputCount(int node) const { return first_output[node + 1] - first_output[node]; }
  std::span<const int> InputsOf(int node) const {
    return std::span(inputs).subspan(first_input[node], first_input[node + 1] - first_input[node]);
  }
};

// Resolves a graph's edges to single tensors, which takes the signatures of its ops.
class Wiring {
 public:
  // Returns null for an unknown op.
  using OpLookup = std::function<const pb::OpDef*(std::string_view name)>;

  // The graph and the ops must outlive this.
  Wiring(const Graph& graph, const OpLookup& find_op);

  const Graph& graph() const { return *graph_; }
  const BodyWiring& Of(int body) const { return bodies_[body]; }
  // Null if the op is unknown, or if the attrs do not say how many outputs it has.
  const OpNode* OpOf(const Node& node) const;
  // Returns the number of one tensor of `body`, or kNowhere.
  int TensorOf(int body, const TensorSource& source) const;

 private:
  struct Form {
    OpNode node{};
    // For each output arg, the position of its first tensor and the number of its tensors.
    std::unordered_map<std::string_view, std::pair<int, int>> outputs{};
    int output_count = 0;
  };

  void AddForm(const NodeForm& form, const OpLookup& find_op);
  void AddBody(int body);
  // The numbers of the first tensor and of the one after the last. Empty if they are unknown.
  std::pair<int, int> RangeOf(int body, const TensorSource& source) const;

  const Graph* graph_;
  std::unordered_map<const NodeForm*, Form> forms_;
  std::vector<BodyWiring> bodies_;
  // A few bytes of a file can stand for thousands of tensors, so their total is limited.
  std::size_t spare_tensors_;
};

}  // namespace opcompat
