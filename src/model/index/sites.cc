#include "model/index/sites.h"

#include <algorithm>
#include <utility>

#include "graph/shapes/node_flow.h"
#include "graph/walk.h"

namespace opcompat {
namespace {

std::vector<Purpose> PurposesInMainGraph(const Graph& graph) {
  std::vector<Purpose> purposes(graph.main().nodes.size());
  NodeWalker walker(graph.main());
  const auto mark = [&](const std::vector<int>& nodes, Purpose purpose) {
    for (const int node : nodes) purposes[node] = purpose;
  };
  mark(walker.Needs({graph.save_op.node}), Purpose::kSave);
  mark(walker.Needs({graph.restore_op.node}), Purpose::kRestore);
  std::vector<int> roots;
  for (const NamedNode& initializer : graph.initializers) roots.push_back(initializer.node);
  mark(walker.Needs(roots), Purpose::kInitializer);
  for (const auto& group : SignaturesByInputs(graph)) {
    mark(walker.NeedsOf(group), Purpose::kSignature);
  }
  if (!graph.signatures.empty() || !graph.objects.nodes().empty()) return purposes;
  roots.clear();
  for (int node = 0; std::cmp_less(node, purposes.size()); ++node) {
    if (purposes[node] == Purpose::kNone) roots.push_back(node);
  }
  mark(walker.Needs(roots), Purpose::kSignature);
  return purposes;
}

// Returns which functions can be reached from the main graph's nodes that `starts_at` selects, and
// from the functions in `found`. A work list is used, since recursion could overflow the stack.
template <typename StartsAt, typename Follows>
std::vector<bool> ReachedFunctions(const Graph& graph, std::vector<int> found, StartsAt starts_at,
                                   Follows follows) {
  std::vector<bool> is_reached(graph.bodies.size());
  for (const int body : found) is_reached[body] = true;
  const auto visit = [&](const Node& node) {
    for (const FunctionReference& reference : node.form->references) {
      if (reference.body == kNowhere || is_reached[reference.body]) continue;
      if (!follows(*node.form, reference)) continue;
      is_reached[reference.body] = true;
      found.push_back(reference.body);
    }
  };
  for (std::size_t node = 0; node < graph.main().nodes.size(); ++node) {
    if (starts_at(node)) visit(graph.main().nodes[node]);
  }
  for (std::size_t next = 0; next < found.size();) {
    for (const Node& node : graph.bodies[found[next++]].nodes) visit(node);
  }
  return is_reached;
}

std::vector<int> FunctionsInsteadOfSignatures(const Graph& graph) {
  std::vector<int> bodies;
  if (!graph.signatures.empty()) return bodies;
  for (const auto& function : graph.objects.concrete_functions()) {
    const auto body = graph.functions.find(function.key());
    if (body != graph.functions.end()) bodies.push_back(body->second);
  }
  return bodies;
}

}  // namespace

bool MustCompile(const Body& function) {
  return std::ranges::any_of(function.def.attr(), [](const pb::AttrEntry& attr) {
    return attr.key() == kMustCompileAttr && attr.value().b();
  });
}

bool CompilesFunction(const NodeForm& caller, const FunctionReference& reference,
                      const Graph& graph) {
  return caller.must_compile || caller.node.op() == "XlaCallModule" ||
         caller.node.op() == "XlaLaunch" ||
         (reference.body != kNowhere && MustCompile(graph.bodies[reference.body]));
}

Sites::Sites(const Graph& graph)
    : purposes_(PurposesInMainGraph(graph)),
      functions_(graph.bodies.size(), {Depth::kNotCalled, Purpose::kNone}) {
  const auto mark = [&](const std::vector<bool>& is_reached, const auto& change) {
    for (std::size_t body = 0; body < functions_.size(); ++body) {
      if (is_reached[body]) change(functions_[body]);
    }
  };
  const auto any = [](const auto&...) { return true; };
  const auto is_call = [](const NodeForm&, const FunctionReference& to) { return to.is_call; };
  mark(ReachedFunctions(graph, {}, any, is_call), [](Site& site) { site.depth = Depth::kCalled; });
  std::vector<int> offered = FunctionsInsteadOfSignatures(graph);
  for (const Purpose purpose :
       {Purpose::kSave, Purpose::kRestore, Purpose::kInitializer, Purpose::kSignature}) {
    const auto has_purpose = [&](std::size_t node) { return purposes_[node] == purpose; };
    mark(ReachedFunctions(graph, purpose == Purpose::kSignature ? offered : std::vector<int>(),
                          has_purpose, any),
         [&](Site& site) {
           site = {site.depth, purpose, purpose != Purpose::kSave};
         });
  }
  std::erase_if(offered, [&](int body) { return MustCompile(graph.bodies[body]); });
  const auto runs = [&](std::size_t node) { return purposes_[node] >= Purpose::kRestore; };
  const auto is_plain = [&](const NodeForm& caller, const FunctionReference& to) {
    return !CompilesFunction(caller, to, graph);
  };
  mark(ReachedFunctions(graph, offered, runs, is_plain),
       [](Site& site) { site.is_compiled = false; });
  // TensorFlow 2 lists the nodes with side effects as a function's control results. In other graphs
  // a node may run although nothing depends on it.
  if (graph.objects.nodes().empty()) return;
  for (const Body& body : graph.bodies) needed_.push_back(NodesOfResults(body));
}

Site Sites::Of(int body, int node) const {
  if (body == 0) return {.purpose = purposes_[node]};
  Site site = functions_[body];
  site.is_pruned = node != kNowhere && !needed_.empty() && !needed_[body][node];
  return site;
}

// Removes, leaves first, every function from which no cycle can be reached. If the main graph is
// left, following its remaining calls must lead into a cycle.
const Body* FindRecursiveFunction(const Graph& graph) {
  const std::size_t count = graph.bodies.size();
  std::vector<std::vector<std::size_t>> callees(count), callers(count);
  std::vector<std::size_t> open_calls(count), ended;
  for (std::size_t caller = 0; caller < count; ++caller) {
    for (const Node& node : graph.bodies[caller].nodes) {
      for (const FunctionReference& reference : node.form->references) {
        if (!reference.is_call || reference.body == kNowhere) continue;
        callees[caller].push_back(reference.body);
        callers[reference.body].push_back(caller);
      }
    }
    open_calls[caller] = callees[caller].size();
    if (open_calls[caller] == 0) ended.push_back(caller);
  }
  for (std::size_t next = 0; next < ended.size(); ++next) {
    for (const std::size_t caller : callers[ended[next]]) {
      if (--open_calls[caller] == 0) ended.push_back(caller);
    }
  }
  if (open_calls[0] == 0) return nullptr;
  std::size_t at = 0;
  for (std::vector<bool> is_seen(count); !is_seen[at];) {
    is_seen[at] = true;
    at = *std::ranges::find_if(callees[at], [&](std::size_t body) { return open_calls[body] > 0; });
  }
  return &graph.bodies[at];
}

}  // namespace opcompat
