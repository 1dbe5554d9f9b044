#include "convert/strip.h"

#include <unordered_map>

#include "convert/plan/body_editor.h"

namespace opcompat {

StripPlan PlanStripping(ModelJudge& judge, const std::vector<Target>& targets) {
  StrippedAttrs stripped;
  FileEdits edits;
  for (ModelJudge::JudgedGraph& graph : judge.graphs()) {
    const Destination destination(GoalOf(targets), graph.index.graph().versions.producer());
    std::unordered_map<const NodeForm*, std::vector<std::string>> dropped;
    for (const NodeForm& form : graph.index.graph().forms) {
      dropped[&form] = destination
                           .FitOf(form.node, {}, DefaultsOf(form.node.op(), graph.producer),
                                  Destination::IgnoredAttrs::kDrop)
                           .attrs.defaults;
    }
    for (const Body& body : graph.index.graph().bodies) {
      for (const Node& node : body.nodes) {
        for (const std::string& attr : dropped[node.form]) {
          DropAttr(node.bytes, pb::NodeDef::kAttrFieldNumber, attr, edits);
          ++stripped[{node.op(), attr}];
        }
      }
    }
  }
  return {std::move(edits.edits), std::move(stripped)};
}

}  // namespace opcompat
