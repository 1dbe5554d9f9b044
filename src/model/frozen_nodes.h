#pragma once

#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace opcompat {

// A node that is left when a graph is frozen for a converter.
struct FrozenNode {
  enum class Role {
    // The converter must support its op.
    kComputes,
    // It only carries the graph's structure, like Const and Identity. Converters seldom list those.
    kStructure,
    // It writes a variable, which freezing has made a constant.
    kWritesVariable,
    // No output depends on it, so most converters drop it.
    kAsserts,
  };

  // A position in Graph::bodies, and one in that body's nodes.
  int body = 0, node = 0;
  // The op after freezing. It is the node's own, except that ResourceGather becomes GatherV2, and
  // likewise for the other ops that compute something from a variable.
  std::string_view op{};
  Role role = Role::kComputes;
};

FrozenNode::Role RoleOfOp(std::string_view op);

// Returns the nodes that the signatures reach, except those that freezing removes: variables, reads
// of them, and calls of functions, which are inlined. For a graph without signatures it returns all
// the nodes but those that only initialize, save or restore variables.
std::vector<FrozenNode> FrozenNodes(const Graph& graph);

}  // namespace opcompat
