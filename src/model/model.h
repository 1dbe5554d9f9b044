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

// Where a node is in the model, which decides when TensorFlow checks it.
enum class Site {
  // In the main graph.
  kGraph,
  // In a function that the graph calls, directly or through other calls.
  kCalled,
  // In a function that is reached in another way: through a func attr, or from a SavedModel's
  // objects.
  kReached,
  // In a function that nothing refers to.
  kUnreached,
};

// Messages shorten the name of a node or function to this many bytes.
inline constexpr std::size_t kLongestName = 200;

// A count of nodes, with one of them as an example.
struct NodeTally {
  std::size_t count = 0;
  // The example node. `function` is empty for a node of the main graph, and `line` is 0 in a binary
  // file.
  std::string name{}, function{};
  int line = 0;

  void Add(const NodeTally& more);
  // "3 nodes, such as 'a' in function 'f'".
  std::string Describe() const;
};

// The parts of a node that decide whether an op accepts it. Most nodes of a graph share a few
// forms, and each form is judged once.
struct NodeForm {
  // Holds only the op and the attrs, without internal attrs.
  pb::NodeDef node{};
  // The number of data inputs that are one tensor each.
  int input_count = 0;
  // True if it also has an input that stands for a whole list, which is possible in a function.
  bool has_list_input = false;
  bool skips_call_shape_inference = false;
  // True for a dtype that a caller binds to a placeholder attr, rather than a node. `node` then
  // holds only that attr.
  bool is_binding = false;
};

// All the nodes that have the same form and the same site.
struct Use {
  std::shared_ptr<const NodeForm> form{};
  Site site = Site::kGraph;
  NodeTally nodes{};
};

// One end of an edge.
struct Port {
  // The form of the node. Null for an input or output of the enclosing function, whose dtype is
  // then in `dtype`.
  std::shared_ptr<const NodeForm> form{};
  pb::DataType dtype = pb::DT_INVALID;
  // `index` counts the tensors of this arg. If it is empty, `index` counts the tensors of all args.
  std::string arg{};
  int index = 0;

  // Returns "" for the enclosing function.
  const std::string& op() const {
    return (form == nullptr ? pb::NodeDef::default_instance() : form->node).op();
  }
  auto Key() const { return std::tuple(form.get(), dtype, std::string_view(arg), index); }
};

// All the data edges that have the same two ports and the same site.
struct Edge {
  Port from{}, to{};
  Site site = Site::kGraph;
  // The nodes that read the tensor. For a function's result, the node that produces it.
  NodeTally nodes{};
};

// A fault in how nodes are named or connected, whatever their ops are.
struct StructureFault {
  // A string literal, such as "a cycle of nodes".
  std::string_view kind{};
  // An example of the offending name, or "".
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
  // The release that wrote the graph, and its signatures of the ops that the graph uses. A bare
  // GraphDef has neither.
  std::string tensorflow_version{};
  Registry own_ops{};
  std::map<std::string, pb::OpDef> functions{};
  // The key is the op or function that the nodes name.
  std::map<std::string, std::vector<Use>> uses{};
  // The key is the op that produces the tensor and the op that reads it.
  std::map<std::pair<std::string, std::string>, std::vector<Edge>> edges{};
  std::vector<StructureFault> structure_faults{};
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
  // Returns the ops that its nodes use. Calls of its own functions do not count.
  std::set<std::string> Ops() const;
};

// Adds the fault to the list, or merges it into one that has the same kind and site.
void AddStructureFault(StructureFault fault, std::vector<StructureFault>& structure_faults);

// Counts the nodes among `uses` that can run.
NodeTally ReachableNodes(const std::vector<Use>& uses);

// Throws if the file is damaged.
Model ReadModel(const ModelFile& file);

}  // namespace opcompat
