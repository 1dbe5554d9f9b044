#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/graph.h"
#include "model/index/sites.h"

namespace opcompat {

// Messages shorten the name of a node or function to this many bytes.
inline constexpr std::size_t kLongestName = 200;

// A count of nodes, with one of them as an example. The names point into the model.
struct NodeTally {
  std::size_t count = 0;
  // The example node. `function` is empty for a node of the main graph, and `line` is 0 in a binary
  // file.
  std::string_view name{}, function{};
  int line = 0;

  void Add(const NodeTally& more);
  // "3 nodes, such as 'a' in function 'f'".
  std::string Describe() const;
};

using NodesBySite = std::map<Site, NodeTally>;

// All the nodes that have the same form and the same site.
struct Use {
  const NodeForm* form = nullptr;
  Site site{};
  NodeTally nodes{};
  // True for a dtype that a caller binds to a placeholder attr, rather than a node. The form then
  // holds only that attr.
  bool is_binding = false;
};

// One end of an edge.
struct Port {
  // The form of the node. Null for an input or output of the enclosing function, whose dtype is
  // then in `dtype`.
  const NodeForm* form = nullptr;
  pb::DataType dtype = pb::DT_INVALID;
  // `index` counts the tensors of this arg. If it is empty, `index` counts the tensors of all args.
  std::string_view arg{};
  int index = 0;

  // Returns "" for the enclosing function.
  std::string_view op() const { return form == nullptr ? std::string_view() : form->node.op(); }
  bool operator==(const Port&) const = default;
};

// All the data edges that have the same two ports and the same site.
struct Edge {
  Port from{}, to{};
  Site site{};
  // The nodes that read the tensor. For a function's result, the node that produces it.
  NodeTally nodes{};
};

// A graph's nodes and edges, grouped by form and site. Judging the groups instead of the nodes is
// why all releases cost little more than one.
class GraphIndex {
 public:
  // The key is the op or function that the nodes name.
  using Uses = std::map<std::string_view, std::vector<Use>>;
  // The key is the op that produces the tensor and the op that reads it. Inputs that stand for a
  // list are left out.
  using Edges = std::map<std::pair<std::string_view, std::string_view>, std::vector<Edge>>;

  // The graph must outlive the index.
  explicit GraphIndex(const Graph& graph);
  GraphIndex(const GraphIndex&) = delete;

  const Graph& graph() const { return graph_; }
  const Uses& uses() const { return uses_; }
  const Edges& edges() const { return edges_; }
  // Returns an empty list if no node has the op.
  const std::vector<Use>& UsesOf(std::string_view op) const;

  // `body` is a position in Graph::bodies, and `node` one in that body's nodes.
  Site SiteOf(int body, int node) const { return sites_.Of(body, node); }
  NodeTally TallyOf(int body, int node) const;

 private:
  void AddUses();
  void AddBindings();
  void AddEdges();

  const Graph& graph_;
  Sites sites_;
  Uses uses_;
  Edges edges_;
  std::deque<NodeForm> binding_forms_;
};

}  // namespace opcompat
