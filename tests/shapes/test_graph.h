#pragma once

#include <string>
#include <vector>

#include "graph/graph.h"
#include "kernels/call.h"
#include "kernels/shapes/known_tensor.h"
#include "runtime/graph_run.h"

namespace opcompat {

// data/ops.pbtxt.
const Registry& NewestOps();
const pb::OpDef* FindNewestOp(std::string_view name);

pb::AttrValue ShapeValue(const kernels::MaybeShape& shape);
// A list(type) attr.
pb::AttrValue FloatList(int length);

// Builds a main graph. Each method returns the name of the node that it adds.
class TestGraph {
 public:
  TestGraph();

  std::string Add(const std::string& op, const std::vector<std::string>& inputs,
                  const AttrMap& attrs);
  std::string Placeholder(pb::DataType dtype, const kernels::MaybeShape& shape);
  std::string Constant(const Tensor& value);
  std::string Ints(const Shape& shape, const std::vector<std::int32_t>& values);

  // Adds a function whose args are the placeholders of `body`, and whose results are the first
  // outputs of the named nodes. Returns an attr that names it.
  pb::AttrValue Function(const TestGraph& body, const std::vector<std::string>& results);
  // Adds a call of a function that has only that node.
  std::string AddInFunction(const OpNode& node, const std::vector<std::string>& inputs);

  const pb::GraphDef& def() const { return def_; }
  Model Read() const;
  // One line for each node.
  std::string Describe() const;

 private:
  pb::GraphDef def_;
  std::vector<std::string> lines_;
};

}  // namespace opcompat
