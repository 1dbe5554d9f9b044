#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "graph/node_def.h"
#include "graph/node_values.h"
#include "model/index/graph_index.h"

namespace opcompat {

// One output of one node of one body. `node` is kNowhere if it is not known.
struct TensorOrigin {
  int body = 0, node = kNowhere, index = 0;
};

// Follows a tensor back to the node that makes it, through copies and through a function's first
// caller.
class OriginFinder {
 public:
  explicit OriginFinder(const GraphIndex& index) : bodies_(index.graph().bodies) {
    for (int body = 0; std::cmp_less(body, bodies_.size()); ++body) {
      for (int node = 0; std::cmp_less(node, bodies_[body].nodes.size()); ++node) {
        const NodeForm& form = *bodies_[body].nodes[node].form;
        if (form.references.empty() || form.has_list_input || !index.SiteOf(body, node).Runs())
          continue;
        if (IsPartitionedCall(form.node) || index.graph().functions.contains(form.node.op())) {
          callers_.try_emplace(form.references.back().body, TensorOrigin{body, node});
        }
      }
    }
  }

  TensorOrigin OfInput(TensorOrigin reader, int input) const {
    // The limit ends a cycle, and bounds the cost of a long chain.
    constexpr int kMostSteps = 64;
    for (int step = 0; step < kMostSteps; ++step) {
      const std::vector<TensorSource>& inputs = At(reader).inputs;
      if (std::cmp_greater_equal(input, inputs.size())) break;
      const TensorSource& source = inputs[input];
      if (source.node != kNowhere) {
        reader = {reader.body, source.node, source.index};
        if (At(reader).op() != "Identity" && At(reader).op() != "ReadVariableOp") return reader;
        input = 0;
        continue;
      }
      const auto caller = callers_.find(reader.body);
      if (source.arg == kNowhere || caller == callers_.end()) break;
      reader = caller->second;
      input = source.arg;
    }
    return {};
  }

  const Node& At(const TensorOrigin& origin) const {
    return bodies_[origin.body].nodes[origin.node];
  }

  // Returns nothing unless the origin is a Const.
  std::vector<std::string> StringsOf(const TensorOrigin& origin) const {
    if (origin.node == kNowhere || At(origin).op() != "Const") return {};
    const std::optional<NodeConstant> constant = ReadConstant(At(origin), kMaxModelBytes);
    if (!constant) return {};
    return {constant->tensor.string_val().begin(), constant->tensor.string_val().end()};
  }

 private:
  const std::vector<Body>& bodies_;
  std::map<int, TensorOrigin> callers_;
};

}  // namespace opcompat
