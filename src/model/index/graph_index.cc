#include "model/index/graph_index.h"

#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "base/text.h"
#include "graph/node_def.h"
#include "model/index/bindings.h"

namespace opcompat {
namespace {

// The place of a group in its list. A pointer to the group would not survive the list's growth.
template <typename Group>
struct Slot {
  std::vector<Group>* list = nullptr;
  std::size_t position = 0;

  Group& operator*() const { return (*list)[position]; }
};

using EdgeKey = std::tuple<Port, Port, Site>;

struct EdgeKeyHash {
  std::size_t operator()(const EdgeKey& key) const {
    std::size_t hash = 0;
    for (const Port& port : {std::get<0>(key), std::get<1>(key)}) {
      boost::hash_combine(hash, port.form);
      boost::hash_combine(hash, port.index);
      boost::hash_combine(hash, std::hash<std::string_view>()(port.arg));
    }
    return hash;
  }
};

// Returns nullopt unless the source is one tensor whose dtype can be worked out. An empty op name
// is how a port refers to the enclosing function, so such a node has no ports.
std::optional<Port> PortOf(const TensorSource& source, const Body& body) {
  if (source.is_list) return std::nullopt;
  if (source.arg != kNowhere) {
    const pb::ArgDef& arg = body.signature().input_arg(source.arg);
    if (IsFixedTensor(arg)) return Port{.dtype = arg.type(), .arg = arg.name()};
  } else if (source.node != kNowhere && !body.nodes[source.node].op().empty()) {
    return Port{.form = body.nodes[source.node].form, .arg = source.output, .index = source.index};
  }
  return std::nullopt;
}

}  // namespace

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

GraphIndex::GraphIndex(const Graph& graph) : graph_(graph), sites_(graph) {
  AddUses();
  AddBindings();
  AddEdges();
}

const std::vector<Use>& GraphIndex::UsesOf(std::string_view op) const {
  static const std::vector<Use> kNone;
  const auto found = uses_.find(op);
  return found == uses_.end() ? kNone : found->second;
}

NodeTally GraphIndex::TallyOf(int body, int node) const {
  const Body& owner = graph_.bodies[body];
  return {1, owner.nodes[node].name, owner.name(), owner.nodes[node].line};
}

void GraphIndex::AddUses() {
  std::map<std::pair<const NodeForm*, Site>, Slot<Use>> slots;
  for (int body = 0; std::cmp_less(body, graph_.bodies.size()); ++body) {
    const std::vector<Node>& nodes = graph_.bodies[body].nodes;
    for (int node = 0; std::cmp_less(node, nodes.size()); ++node) {
      const Site site = SiteOf(body, node);
      Slot<Use>& slot = slots[{nodes[node].form, site}];
      if (slot.list == nullptr) {
        std::vector<Use>& uses = uses_[nodes[node].op()];
        slot = {&uses, uses.size()};
        uses.push_back({nodes[node].form, site});
      }
      (*slot).nodes.Add(TallyOf(body, node));
    }
  }
}

void GraphIndex::AddBindings() {
  const auto bound = BoundDtypes(graph_, sites_);
  if (bound.empty()) return;
  for (int body = 1; std::cmp_less(body, graph_.bodies.size()); ++body) {
    const std::vector<Node>& nodes = graph_.bodies[body].nodes;
    for (int node = 0; std::cmp_less(node, nodes.size()); ++node) {
      for (const pb::AttrEntry& attr : nodes[node].form->node.attr()) {
        const auto dtypes = bound.find({body, attr.value().placeholder()});
        if (dtypes == bound.end()) continue;
        for (const pb::DataType dtype : dtypes->second) {
          NodeForm& form = binding_forms_.emplace_back();
          pb::AttrEntry& entry = *form.node.add_attr();
          entry.set_key(attr.key());
          entry.mutable_value()->set_type(dtype);
          uses_[nodes[node].op()].push_back({&form, SiteOf(body, node), TallyOf(body, node), true});
        }
      }
    }
  }
}

void GraphIndex::AddEdges() {
  std::unordered_map<EdgeKey, Slot<Edge>, EdgeKeyHash> slots;
  const auto add = [&](const Port& from, const Port& to, int body, int node) {
    const Site site = SiteOf(body, node);
    Slot<Edge>& slot = slots[{from, to, site}];
    if (slot.list == nullptr) {
      std::vector<Edge>& edges = edges_[{from.op(), to.op()}];
      slot = {&edges, edges.size()};
      edges.push_back({from, to, site});
    }
    (*slot).nodes.Add(TallyOf(body, node));
  };
  for (int position = 0; std::cmp_less(position, graph_.bodies.size()); ++position) {
    const Body& body = graph_.bodies[position];
    for (int node = 0; std::cmp_less(node, body.nodes.size()); ++node) {
      const Node& reader = body.nodes[node];
      if (reader.form->has_list_input || reader.op().empty()) continue;
      for (int input = 0; std::cmp_less(input, reader.inputs.size()); ++input) {
        if (const std::optional<Port> from = PortOf(reader.inputs[input], body)) {
          add(*from, {.form = reader.form, .index = input}, position, node);
        }
      }
    }
    for (int output = 0; std::cmp_less(output, body.results.size()); ++output) {
      const pb::ArgDef& arg = body.signature().output_arg(output);
      const std::optional<Port> from = PortOf(body.results[output], body);
      if (!from || from->form == nullptr || !IsFixedTensor(arg)) continue;
      add(*from, {.dtype = arg.type(), .arg = arg.name()}, position, body.results[output].node);
    }
  }
}

}  // namespace opcompat
