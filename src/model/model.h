#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "model/model_file.h"
#include "proto/graph.pb.h"
#include "registry/registry.h"

namespace opcompat {

// Where a node is, which decides when TensorFlow looks at it.
enum class Site {
  kGraph,
  // In a function that the graph calls, directly or through other calls.
  kCalled,
  // In one that is reached otherwise: through a func attr, or from a SavedModel's objects.
  kReached,
  kUnreached,
};

// Of a node or a function, in a message.
inline constexpr std::size_t kLongestName = 200;

// Some nodes, by their number and one example.
struct NodeTally {
  std::size_t count = 0;
  // The example. `function` is empty for a node of the graph itself, and `line` 0 in a binary file.
  std::string name{}, function{};
  int line = 0;

  void Add(const NodeTally& more);
  // "3 nodes, such as 'a' in function 'f'".
  std::string Describe() const;
};

// All that decides whether an op accepts a node. Most nodes of a graph share a few forms.
struct NodeForm {
  // Its op, and its attrs without the internal ones.
  pb::NodeDef node{};
  // The data inputs that are one tensor each.
  int input_count = 0;
  // A further input stands for a whole list, as one in a function can.
  bool has_list_input = false;
  bool skips_call_shape_inference = false;
  // It is no whole node, but one placeholder attr with a dtype that some caller gives it.
  bool is_binding = false;
};

// The nodes of one form at one site.
struct Use {
  std::shared_ptr<const NodeForm> form{};
  Site site = Site::kGraph;
  NodeTally nodes{};
};

// One end of an edge.
struct Port {
  // Null for an input or output of the function around the edge, which has `dtype`.
  std::shared_ptr<const NodeForm> form{};
  pb::DataType dtype = pb::DT_INVALID;
  // The arg within which `index` counts. Empty where it counts through all of them.
  std::string arg{};
  int index = 0;

  // "" for the function around the edge.
  const std::string& op() const {
    return (form == nullptr ? pb::NodeDef::default_instance() : form->node).op();
  }
  auto Key() const { return std::tuple(form.get(), dtype, std::string_view(arg), index); }
};

// The data edges between two ports at one site.
struct Edge {
  Port from{}, to{};
  Site site = Site::kGraph;
  // Those that read the tensor or, for a function's result, that give it.
  NodeTally nodes{};
};

// One kind of fault in the structure of the nodes at one site.
struct Flaw {
  // A literal, such as "a cycle of nodes".
  std::string_view kind{};
  // A name that is referred to, or "".
  std::string example{};
  Site site = Site::kGraph;
  NodeTally nodes{};
};

// A func attr that names no function of the library.
struct DanglingReference {
  std::string function{};
  Use use{};
};

// One GraphDef with its library, reduced to what loading depends on.
struct Graph {
  pb::VersionDef versions{};
  // The release that wrote it, and its ops as they were there. A bare GraphDef has neither.
  std::string tensorflow_version{};
  Registry own_ops{};
  std::map<std::string, pb::OpDef> functions{};
  // By the op or function that the nodes name.
  std::map<std::string, std::vector<Use>> uses{};
  // By the ops at their two ends.
  std::map<std::pair<std::string, std::string>, std::vector<Edge>> edges{};
  std::vector<Flaw> flaws{};
  std::vector<DanglingReference> dangling_references{};
  // A function that the graph calls and that ends up calling itself, or "".
  std::string recursive_function{};
  // The fields of a text file's graph and nodes that our schema lacks.
  std::map<std::string, NodeTally> foreign_fields{};
  std::size_t node_count = 0;
};

struct Model {
  // How messages name the file.
  std::string label{};
  // "GraphDef", "MetaGraphDef" or "SavedModel".
  std::string kind{};
  std::vector<Graph> graphs{};

  // "a SavedModel with 120 nodes and 4 functions".
  std::string Describe() const;
  // What its nodes name, other than its own functions.
  std::set<std::string> Ops() const;
};

// Merges it into the flaw of its kind and site, if there is one.
void AddFlaw(Flaw flaw, std::vector<Flaw>& flaws);

// The nodes among `uses` that can run.
NodeTally ReachableNodes(const std::vector<Use>& uses);

// Throws if the file is damaged.
Model ReadModel(const ModelFile& file);

}  // namespace opcompat
