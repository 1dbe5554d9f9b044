#include "model/list_support.h"

#include <map>

#include "base/error.h"
#include "model/frozen_nodes.h"
#include "model/index/graph_index.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kListLacksOp{
    .id = "list-lacks-op",
    .severity = Severity::kError,
    .why =
        "The frozen model has an op that the converter's list does not support. It is a warning if "
        "the list supports the op in part, or if the op asserts or writes a variable. For an op "
        "that only "
        "carries the graph's structure, such as Const, which converters seldom list, it is an "
        "info.",
    .example = "The model has Einsum, and the list does not.",
    .fix = "Support the op in the converter, or export the model without it.",
};

namespace {

struct FrozenUse {
  FrozenNode::Role role = FrozenNode::Role::kComputes;
  NodeTally nodes{};
};

std::map<std::string, FrozenUse> FrozenUses(const Model& model) {
  std::map<std::string, FrozenUse> uses;
  for (const Graph& graph : model.graphs) {
    for (const FrozenNode& frozen : FrozenNodes(graph)) {
      const Body& body = graph.bodies[frozen.body];
      FrozenUse& use = uses[std::string(frozen.op)];
      use.role = frozen.role;
      use.nodes.Add({1, body.nodes[frozen.node].name, body.name(), body.nodes[frozen.node].line});
    }
  }
  return uses;
}

}  // namespace

ListVerdict CheckModelAgainstList(const Model& model, const SupportedOps& supported,
                                  const OpFilter& filter) {
  const std::map<std::string, FrozenUse> uses = FrozenUses(model);
  if (uses.empty()) throw Error("{}: no node is left for a converter after freezing", model.label);
  ListVerdict verdict;
  for (const auto& [op, use] : uses) {
    if (!filter.SelectsOp(op)) continue;
    const bool computes = use.role == FrozenNode::Role::kComputes;
    if (computes) verdict.needed.insert(op);
    const std::string shortfall = supported.Shortfall(op);
    if (shortfall.empty()) continue;
    Finding& finding = verdict.findings.emplace_back(
        MakeFinding(kListLacksOp, op, "", fmt::format("{} ({})", shortfall, use.nodes.Describe()),
                    {model.label, use.nodes.line}));
    if (use.role == FrozenNode::Role::kStructure) {
      finding.severity = Severity::kInfo;
    } else if (use.role == FrozenNode::Role::kAsserts) {
      finding.severity = Severity::kWarning;
      finding.fix =
          "No output depends on an assertion, so most converters drop it. If yours does not, "
          "export the model without it.";
    } else if (!computes) {
      finding.severity = Severity::kWarning;
      finding.fix =
          "Freezing makes variables constant, so a converter drops this write or stops at it. Pass "
          "the state in and out of the signature instead.";
    } else if (supported.ops().contains(op)) {
      finding.severity = Severity::kWarning;
      finding.fix = "Check in the converter's docs that it takes these nodes.";
    } else {
      verdict.lacking.insert(op);
      if (op.ends_with("PartitionedCall")) {
        finding.fix = "Export the model without jit_compile, so that freezing can inline the call.";
      }
    }
  }
  return verdict;
}

}  // namespace opcompat
