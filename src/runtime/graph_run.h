#pragma once

#include <string>
#include <vector>

#include "kernels/tensor.h"
#include "proto/graph.pb.h"

namespace opcompat {

// One output of a node in a graph that is sent to a runtime.
struct NodeOutput {
  std::string node{};
  int index = 0;
};

struct Feed {
  NodeOutput placeholder{};
  Tensor value{};
};

// A graph, the tensors that are asked of it, and the values that it is given.
struct GraphRun {
  pb::GraphDef graph{};
  std::vector<NodeOutput> fetches{};
  std::vector<Feed> feeds{};
};

}  // namespace opcompat
