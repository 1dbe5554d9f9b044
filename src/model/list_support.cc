#include "model/list_support.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <string>

#include "model/index/graph_index.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kListLacksOp{
    .id = "list-lacks-op",
    .severity = Severity::kError,
    .why =
        "The model has an op that the converter does not list. For an op that only carries the "
        "graph's structure, such as Const, which converters seldom list, it is an info.",
    .example = "The model has Einsum, and the list does not.",
    .fix = "Support the op in the converter, or export the model without it.",
};

Findings FindOpsNotListed(const Model& model, const NameList& list, const NameTable& table) {
  const std::set<std::string> structural{"Const",
                                         "Identity",
                                         "IdentityN",
                                         "NoOp",
                                         "PartitionedCall",
                                         "Placeholder",
                                         "StatefulPartitionedCall"};
  std::set<std::string> listed;
  for (const NameList::Section& section : list.sections) {
    for (const NameList::Entry& entry : section.entries) {
      for (const std::string& op : OpsNamedBy(entry.name, table)) listed.insert(op);
    }
  }
  std::map<std::string, NodeTally> lacking;
  for (const Graph& graph : model.graphs) {
    const GraphIndex index(graph);
    for (const auto& [op, uses] : index.uses()) {
      if (listed.contains(std::string(op)) || graph.functions.contains(op)) continue;
      for (const Use& use : uses) {
        const bool is_reached = use.site.depth != Depth::kNotCalled || use.site.Runs();
        if (is_reached && !use.is_binding) lacking[std::string(op)].Add(use.nodes);
      }
    }
  }
  Findings findings;
  for (const auto& [op, nodes] : lacking) {
    findings.push_back(MakeFinding(kListLacksOp, op, "",
                                   fmt::format("is not in {} ({})", list.path, nodes.Describe()),
                                   {model.label, nodes.line}));
    if (structural.contains(op)) findings.back().severity = Severity::kInfo;
  }
  return findings;
}

}  // namespace opcompat
