#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/model.h"
#include "model/node_faults.h"

namespace opcompat {

// The ops at the two ends of some edges. Null means an input or output of the enclosing function.
struct EdgeOps {
  const pb::OpDef* from = nullptr;
  const pb::OpDef* to = nullptr;
  // True to report a mismatch on the op that produces the tensor, rather than on the op that reads
  // it.
  bool blames_source = false;

  auto operator<=>(const EdgeOps&) const = default;
};

// Finds edges that read an output which does not exist, or whose dtype the input does not take.
// Edges of a node whose dtypes cannot be worked out are skipped; that node has a fault of its own.
std::map<ModelFault, NodesBySite> JudgeEdges(const std::vector<Edge>& edges, const EdgeOps& ops,
                                             LayoutCache& layouts);

// Compares the dtypes that PartitionedCall nodes pass and expect with those of their functions.
class CallChecker {
 public:
  explicit CallChecker(const Graph& graph) : graph_(graph) {}

  // Returns nullopt if they match, or if the node is not such a call.
  std::optional<ModelFault> FindFault(const pb::NodeDef& node);

 private:
  bool HasOnlyFixedTensors(const ArgList& args);

  const Graph& graph_;
  // Cached, since many nodes can call one function that has many args.
  std::map<const ArgList*, bool> has_only_fixed_tensors_;
};

}  // namespace opcompat
