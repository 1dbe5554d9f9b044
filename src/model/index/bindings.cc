#include "model/index/bindings.h"

#include <unordered_set>
#include <vector>

#include "graph/node_def.h"

namespace opcompat {
namespace {

class Binder {
 public:
  explicit Binder(const Graph& graph) : graph_(graph) {}

  void AddReference(int caller, const FunctionReference& reference) {
    const pb::OpDef& callee = graph_.bodies[reference.body].signature();
    const auto bind = [&](std::string_view attr, const pb::AttrValue& value) {
      const FunctionAttr inner{reference.body, attr};
      if (value.value_case() == pb::AttrValue::kType) pending_.emplace_back(inner, value.type());
      if (!value.placeholder().empty()) passed_to_[{caller, value.placeholder()}].push_back(inner);
    };
    for (const auto& [attr, value] : reference.bindings) {
      if (finder_.Find(callee, attr) != nullptr) bind(attr, *value);
    }
    const auto [defaults, is_new] = unused_defaults_.try_emplace(reference.body);
    if (is_new) {
      for (const pb::AttrDef& attr : callee.attr()) defaults->second.push_back(&attr);
    }
    std::erase_if(defaults->second, [&](const pb::AttrDef* attr) {
      if (reference.bindings.contains(attr->name())) return false;
      bind(attr->name(), attr->default_value());
      return true;
    });
  }

  std::map<FunctionAttr, std::set<pb::DataType>> Propagate() && {
    std::map<FunctionAttr, std::set<pb::DataType>> dtypes;
    while (!pending_.empty()) {
      const auto [attr, dtype] = pending_.back();
      pending_.pop_back();
      if (!dtypes[attr].insert(dtype).second) continue;
      for (const FunctionAttr& inner : passed_to_[attr]) pending_.emplace_back(inner, dtype);
    }
    return dtypes;
  }

 private:
  const Graph& graph_;
  AttrFinder finder_;
  std::map<FunctionAttr, std::vector<FunctionAttr>> passed_to_;
  std::vector<std::pair<FunctionAttr, pb::DataType>> pending_;
  // For each function, the attrs whose default no caller has relied on yet.
  std::map<int, std::vector<const pb::AttrDef*>> unused_defaults_;
};

}  // namespace

std::map<FunctionAttr, std::set<pb::DataType>> BoundDtypes(const Graph& graph, const Sites& sites) {
  Binder binder(graph);
  for (int caller = 0; std::cmp_less(caller, graph.bodies.size()); ++caller) {
    if (caller > 0 && sites.Of(caller, kNowhere).purpose == Purpose::kNone) continue;
    std::unordered_set<const FunctionReference*> seen;
    for (const Node& node : graph.bodies[caller].nodes) {
      for (const FunctionReference& reference : node.form->references) {
        const bool has_attrs =
            reference.body != kNowhere && !graph.bodies[reference.body].signature().attr().empty();
        if (has_attrs && seen.insert(&reference).second) binder.AddReference(caller, reference);
      }
    }
  }
  return std::move(binder).Propagate();
}

}  // namespace opcompat
