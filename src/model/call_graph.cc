#include "model/call_graph.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "model/node.h"

namespace opcompat {
namespace {

// A node's reference to a function, as its op or in a func attr.
struct Reference {
  std::string_view function{};
  // True if shape inference follows the reference into the function's body.
  bool is_call = false;
  std::map<std::string_view, const pb::AttrValue*> attrs{};
  const Use* use = nullptr;
};

void CollectReferences(const pb::AttrValue& value, bool is_call, const Use& use,
                       std::vector<Reference>& references) {
  const auto collect = [&](const pb::NameAttrList& function) {
    // The default of an optional func attr has an empty name.
    if (function.name().empty()) return;
    Reference reference{.function = function.name(), .is_call = is_call, .use = &use};
    for (const auto& attr : function.attr()) {
      reference.attrs.emplace(attr.first, &attr.second);
      CollectReferences(attr.second, false, use, references);
    }
    references.push_back(std::move(reference));
  };
  if (value.has_func()) collect(value.func());
  for (const pb::NameAttrList& function : value.list().func()) collect(function);
}

std::vector<Reference> ReferencesIn(const Body& body, const Graph& graph) {
  std::vector<Reference> references;
  for (const Use& use : body.uses) {
    const pb::NodeDef& node = use.form->node;
    const bool infers_shapes = !use.form->skips_call_shape_inference;
    const bool calls_f = IsPartitionedCall(node);
    for (const pb::AttrEntry& attr : node.attr()) {
      CollectReferences(attr.value(), infers_shapes && calls_f && attr.key() == "f", use,
                        references);
    }
    if (!graph.functions.contains(node.op())) continue;
    references.push_back({.function = node.op(), .is_call = infers_shapes, .use = &use});
    for (const pb::AttrEntry& attr : node.attr()) {
      references.back().attrs.emplace(attr.key(), &attr.value());
    }
  }
  return references;
}

// All traversals use work lists, since recursion could overflow the stack on deeply nested
// functions.
class CallGraph {
 public:
  CallGraph(const std::vector<Body>& bodies, const Graph& graph)
      : bodies_(bodies), sites_(bodies.size(), Site::kUnreached) {
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      if (index > 0) indexes_.emplace(bodies[index].function, index);
      references_.push_back(ReferencesIn(bodies[index], graph));
    }
  }

  void FindSites(const std::vector<std::string>& entry_points) {
    sites_[0] = Site::kGraph;
    std::vector<std::size_t> found{0};
    MarkReachable(Site::kCalled, found);
    for (const std::string& function : entry_points) Mark(function, Site::kReached, found);
    MarkReachable(Site::kReached, found);
  }

  // Removes, leaves first, every function from which no cycle can be reached. If the main graph is
  // left, following its remaining calls must lead into a cycle.
  std::string FindRecursiveFunction() const {
    std::vector<std::vector<std::size_t>> callees(bodies_.size()), callers(bodies_.size());
    std::vector<std::size_t> open_calls(bodies_.size()), ended;
    for (std::size_t caller = 0; caller < bodies_.size(); ++caller) {
      for (const Reference& reference : references_[caller]) {
        const auto callee = indexes_.find(reference.function);
        if (!reference.is_call || callee == indexes_.end()) continue;
        callees[caller].push_back(callee->second);
        callers[callee->second].push_back(caller);
      }
      open_calls[caller] = callees[caller].size();
      if (open_calls[caller] == 0) ended.push_back(caller);
    }
    for (std::size_t next = 0; next < ended.size(); ++next) {
      for (const std::size_t caller : callers[ended[next]]) {
        if (--open_calls[caller] == 0) ended.push_back(caller);
      }
    }
    if (open_calls[0] == 0) return "";
    std::size_t at = 0;
    for (std::vector<bool> is_seen(bodies_.size()); !is_seen[at];) {
      is_seen[at] = true;
      at = *std::ranges::find_if(callees[at],
                                 [&](std::size_t body) { return open_calls[body] > 0; });
    }
    return bodies_[at].function;
  }

  // Finds the dtypes that each placeholder attr can have, by propagating the dtypes that callers
  // give through the functions that pass them on.
  void BindPlaceholders(const Graph& graph) {
    std::map<Placeholder, std::vector<Placeholder>> passed_to;
    std::vector<std::pair<Placeholder, pb::DataType>> pending;
    AttrFinder finder;
    // For each function, the attrs whose default no caller has relied on yet.
    std::map<const pb::OpDef*, std::vector<const pb::AttrDef*>> unused_defaults;
    for (std::size_t caller = 0; caller < bodies_.size(); ++caller) {
      if (sites_[caller] == Site::kUnreached) continue;
      for (const Reference& reference : references_[caller]) {
        const auto callee = graph.functions.find(std::string(reference.function));
        if (callee == graph.functions.end()) continue;
        const auto bind = [&](std::string_view attr, const pb::AttrValue& value) {
          const Placeholder inner{reference.function, attr};
          if (value.value_case() == pb::AttrValue::kType) pending.emplace_back(inner, value.type());
          if (value.placeholder().empty()) return;
          passed_to[{bodies_[caller].function, value.placeholder()}].push_back(inner);
        };
        for (const auto& [attr, value] : reference.attrs) {
          if (finder.Find(callee->second, attr) != nullptr) bind(attr, *value);
        }
        const auto [defaults, is_new] = unused_defaults.try_emplace(&callee->second);
        if (is_new) {
          for (const pb::AttrDef& attr : callee->second.attr()) defaults->second.push_back(&attr);
        }
        std::erase_if(defaults->second, [&](const pb::AttrDef* attr) {
          if (reference.attrs.contains(attr->name())) return false;
          bind(attr->name(), attr->default_value());
          return true;
        });
      }
    }
    while (!pending.empty()) {
      const auto [placeholder, dtype] = pending.back();
      pending.pop_back();
      if (!dtypes_[placeholder].insert(dtype).second) continue;
      for (const Placeholder& inner : passed_to[placeholder]) pending.emplace_back(inner, dtype);
    }
  }

  void AddUsesTo(Graph& graph) const {
    std::map<std::pair<const NodeForm*, Site>, std::size_t> positions;
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
      const Site site = SiteOf(index);
      for (const Use& use : bodies_[index].uses) {
        std::vector<Use>& uses = graph.uses[use.form->node.op()];
        const auto [position, is_new] = positions.try_emplace({use.form.get(), site}, uses.size());
        if (is_new) uses.push_back({.form = use.form, .site = site});
        uses[position->second].nodes.Add(use.nodes);
        AddBindings({use.form, site, use.nodes}, uses);
      }
      for (const Reference& reference : references_[index]) {
        if (indexes_.contains(reference.function)) continue;
        graph.dangling_references.push_back(
            {std::string(reference.function), {reference.use->form, site, reference.use->nodes}});
      }
    }
  }

  void AddEdgesTo(Graph& graph) const {
    using PortKey = decltype(Port().Key());
    std::map<std::tuple<PortKey, PortKey, Site>, std::size_t> positions;
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
      const Site site = SiteOf(index);
      for (const Edge& edge : bodies_[index].edges) {
        std::vector<Edge>& edges = graph.edges[{edge.from.op(), edge.to.op()}];
        const auto [position, is_new] =
            positions.try_emplace({edge.from.Key(), edge.to.Key(), site}, edges.size());
        if (is_new) edges.push_back({.from = edge.from, .to = edge.to, .site = site});
        edges[position->second].nodes.Add(edge.nodes);
      }
    }
  }

  void AddStructureFaultsTo(Graph& graph) const {
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
      for (StructureFault fault : bodies_[index].structure_faults) {
        fault.site = SiteOf(index);
        AddStructureFault(std::move(fault), graph.structure_faults);
      }
    }
  }

 private:
  // The name of a function and the name of one of its attrs.
  using Placeholder = std::pair<std::string_view, std::string_view>;

  // If two functions have the same name, the second gets the site of the first.
  Site SiteOf(std::size_t body) const {
    return sites_[body == 0 ? 0 : indexes_.at(bodies_[body].function)];
  }

  void Mark(std::string_view function, Site site, std::vector<std::size_t>& found) {
    const auto body = indexes_.find(function);
    if (body == indexes_.end() || sites_[body->second] != Site::kUnreached) return;
    sites_[body->second] = site;
    found.push_back(body->second);
  }

  void MarkReachable(Site site, std::vector<std::size_t>& found) {
    for (std::size_t next = 0; next < found.size(); ++next) {
      for (const Reference& reference : references_[found[next]]) {
        if (reference.is_call || site == Site::kReached) Mark(reference.function, site, found);
      }
    }
  }

  void AddBindings(const Use& use, std::vector<Use>& uses) const {
    for (const pb::AttrEntry& attr : use.form->node.attr()) {
      const auto bound = dtypes_.find({use.nodes.function, attr.value().placeholder()});
      if (bound == dtypes_.end()) continue;
      for (const pb::DataType dtype : bound->second) {
        NodeForm binding{.is_binding = true};
        pb::AttrEntry& entry = *binding.node.add_attr();
        entry.set_key(attr.key());
        entry.mutable_value()->set_type(dtype);
        uses.push_back({std::make_shared<NodeForm>(std::move(binding)), use.site, use.nodes});
      }
    }
  }

  const std::vector<Body>& bodies_;
  std::unordered_map<std::string_view, std::size_t> indexes_;
  std::vector<std::vector<Reference>> references_;
  std::vector<Site> sites_;
  std::map<Placeholder, std::set<pb::DataType>> dtypes_;
};

}  // namespace

void LinkBodies(const std::vector<Body>& bodies, const std::vector<std::string>& entry_points,
                Graph& graph) {
  CallGraph calls(bodies, graph);
  calls.FindSites(entry_points);
  calls.BindPlaceholders(graph);
  calls.AddUsesTo(graph);
  calls.AddEdgesTo(graph);
  calls.AddStructureFaultsTo(graph);
  graph.recursive_function = calls.FindRecursiveFunction();
}

}  // namespace opcompat
