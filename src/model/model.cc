#include "model/model.h"

#include <fmt/format.h>

#include "base/text.h"

namespace opcompat {

void NodeTally::Add(const NodeTally& more) {
  if (count == 0) {
    *this = more;
  } else {
    count += more.count;
  }
}

std::string NodeTally::Describe() const {
  return fmt::format(
      "{} '{}'{}", count == 1 ? "1 node," : fmt::format("{} nodes, such as", count),
      Abbreviate(name, kLongestName),
      function.empty() ? "" : fmt::format(" in function '{}'", Abbreviate(function, kLongestName)));
}

void AddStructureFault(StructureFault fault, std::vector<StructureFault>& structure_faults) {
  for (StructureFault& known : structure_faults) {
    if (known.kind == fault.kind && known.site == fault.site) return known.nodes.Add(fault.nodes);
  }
  structure_faults.push_back(std::move(fault));
}

std::string Model::Describe() const {
  std::size_t nodes = 0;
  std::size_t functions = 0;
  for (const Graph& graph : graphs) {
    nodes += graph.node_count;
    functions += graph.functions.size();
  }
  std::vector<std::string> parts;
  if (graphs.size() > 1) parts.push_back(Count(graphs.size(), "meta graph"));
  parts.push_back(Count(nodes, "node"));
  if (functions > 0) parts.push_back(Count(functions, "function"));
  return fmt::format("a {} with {}", kind, JoinWithAnd(parts));
}

std::set<std::string> Model::Ops() const {
  std::set<std::string> ops;
  for (const Graph& graph : graphs) {
    for (const auto& [op, uses] : graph.uses) {
      if (!graph.functions.contains(op)) ops.insert(op);
    }
  }
  return ops;
}

NodeTally ReachableNodes(const std::vector<Use>& uses) {
  NodeTally nodes;
  for (const Use& use : uses) {
    if (use.site != Site::kUnreached && !use.form->is_binding) nodes.Add(use.nodes);
  }
  return nodes;
}

}  // namespace opcompat
