#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/model.h"
#include "model/node_faults.h"

namespace opcompat {

// The ops at the two ends of some edges. Null stands for the function around them.
struct EdgeOps {
  const pb::OpDef* from = nullptr;
  const pb::OpDef* to = nullptr;
  // The fault is told of the op that gives the tensor, not of the one that takes it.
  bool blames_source = false;

  auto operator<=>(const EdgeOps&) const = default;
};

// Edges whose source has no such output, or one that does not suit the input. A node with a fault
// that hides its dtypes is passed over.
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
