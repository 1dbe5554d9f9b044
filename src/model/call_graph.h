#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace opcompat {

// The nodes of a graph, or of one of its functions. Their sites are not known yet.
struct Body {
  // Empty for the graph itself.
  std::string function{};
  std::vector<Use> uses{};
  std::vector<Edge> edges{};
  std::vector<Flaw> flaws{};
};

// Follows calls and func attrs from the first body, which is the graph's own, and from the
// functions named in `entry_points`. Fills in the uses, the edges, the flaws, the dangling
// references and the recursive function of `graph`, whose functions must be there.
void LinkBodies(const std::vector<Body>& bodies, const std::vector<std::string>& entry_points,
                Graph& graph);

}  // namespace opcompat
