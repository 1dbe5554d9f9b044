#include "graph/graph.h"

#include <fmt/format.h>

#include "base/text.h"

namespace opcompat {

const Body* Graph::FindFunction(std::string_view name) const {
  const auto found = functions.find(name);
  return found == functions.end() ? nullptr : &bodies[found->second];
}

std::string Model::Describe() const {
  std::size_t nodes = 0;
  std::size_t functions = 0;
  for (const Graph& graph : graphs) {
    for (const Body& body : graph.bodies) nodes += body.nodes.size();
    functions += graph.functions.size();
  }
  std::vector<std::string> parts;
  if (graphs.size() > 1) parts.push_back(Count(graphs.size(), "meta graph"));
  parts.push_back(Count(nodes, "node"));
  if (functions > 0) parts.push_back(Count(functions, "function"));
  return fmt::format("a {} with {}", file->kind->GetDescriptor()->name(), JoinWithAnd(parts));
}

}  // namespace opcompat
