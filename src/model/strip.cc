#include "model/strip.h"

#include <set>
#include <string_view>
#include <unordered_map>

#include "graph/file/wire.h"
#include "graph/node_def.h"
#include "registry/attr_value.h"

namespace opcompat {
namespace {

class Stripper {
 public:
  Stripper(Producer& producer, const std::vector<Target>& targets)
      : producer_(producer), targets_(targets) {}

  void AddTo(StripPlan& plan, const Node& node) {
    const auto [slot, is_new] = removed_.try_emplace(node.form);
    std::set<std::string_view>& removed = slot->second;
    if (is_new) {
      for (const pb::AttrEntry& attr : node.form->node.attr()) {
        if (ShouldRemove(node.op(), attr)) removed.insert(attr.key());
      }
    }
    if (removed.empty()) return;
    for (const std::string_view attr : removed) ++plan.attrs[{node.op(), std::string(attr)}];
    for (WireFields fields(node.bytes); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(pb::NodeDef::kAttrFieldNumber) &&
          removed.contains(LastPayload(field->payload, pb::AttrEntry::kKeyFieldNumber))) {
        plan.edits.push_back({field->payload});
      }
    }
  }

 private:
  bool ShouldRemove(const std::string& op, const pb::AttrEntry& attr) {
    if (!producer_.IsDefault(op, attr)) return false;
    const auto [slot, is_new] = is_removable_.try_emplace({op, attr.key()}, false);
    if (!is_new) return slot->second;
    const pb::AttrValue& producer_default = *producer_.DefaultOf(op, attr.key());
    bool is_unknown_somewhere = false;
    for (const Target& target : targets_) {
      const OpEntry* entry = target.FindOp(op);
      if (entry == nullptr) continue;
      const pb::AttrDef* known = finder_.Find(*entry->def, attr.key());
      if (known != nullptr && !AttrValuesEqual(known->default_value(), producer_default)) {
        return false;
      }
      is_unknown_somewhere = is_unknown_somewhere || known == nullptr;
    }
    return slot->second = is_unknown_somewhere;
  }

  Producer& producer_;
  const std::vector<Target>& targets_;
  AttrFinder finder_;
  std::map<std::pair<std::string, std::string>, bool> is_removable_;
  std::unordered_map<const NodeForm*, std::set<std::string_view>> removed_;
};

}  // namespace

StripPlan PlanStripping(ModelJudge& judge, const std::vector<Target>& targets) {
  StripPlan plan;
  for (ModelJudge::JudgedGraph& graph : judge.graphs()) {
    Stripper stripper(graph.producer, targets);
    for (const Body& body : graph.index.graph().bodies) {
      for (const Node& node : body.nodes) stripper.AddTo(plan, node);
    }
  }
  return plan;
}

}  // namespace opcompat
