#pragma once

#include <string>
#include <vector>

#include "kernels/call.h"
#include "kernels/partial_shape.h"
#include "runtime/graph_run.h"

// Builds the small graphs and functions in which a runtime runs an op.
namespace opcompat {

// Returns a function that only runs the node. Its name depends on all that it contains.
pb::FunctionDef FunctionOf(const OpNode& node);

class GraphBuilder {
 public:
  // `producer` is the graph's GraphDef version. The nodes of AddOp are placed on `device`, such as
  // "CPU:0".
  GraphBuilder(int producer, const std::string& device);

  NodeOutput AddPlaceholder(pb::DataType dtype, const PartialShape& shape);
  // Adds a placeholder of the value's shape, and feeds the value to it.
  NodeOutput AddFeed(Tensor value);
  NodeOutput AddConstant(const Tensor& value);

  // Returns the node's results. As in a call, an input that is a variable is given as its value,
  // and the results end with the new value of each variable.
  std::vector<NodeOutput> AddOp(const OpNode& node, std::vector<NodeOutput> inputs);

  // The tensor is fetched through a copy, because the optimizer does not rewrite a fetched node.
  void Fetch(const NodeOutput& output, pb::DataType dtype);

  const GraphRun& run() const { return run_; }

 private:
  pb::NodeDef& AddNode(const std::string& op, const AttrMap& attrs,
                       const std::vector<NodeOutput>& inputs = {});

  GraphRun run_;
  std::string device_;
};

}  // namespace opcompat
