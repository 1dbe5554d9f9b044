#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace opcompat {

// The nodes of the main graph, or of one function. Their sites are not set yet.
struct Body {
  // The function's name. Empty for the main graph.
  std::string function{};
  std::vector<Use> uses{};
  std::vector<Edge> edges{};
  std::vector<StructureFault> structure_faults{};
};

// Works out the site of each body, by following calls and func attrs from the main graph, which is
// the first body, and from the functions in `entry_points`. Then fills in the uses, edges,
// structure faults, dangling references and recursive function of `graph`. The signatures must
// already be in `graph.functions`.
void LinkBodies(const std::vector<Body>& bodies, const std::vector<std::string>& entry_points,
                Graph& graph);

}  // namespace opcompat
