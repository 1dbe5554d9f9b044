#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "graph/file/model_file.h"
#include "proto/graph.pb.h"
#include "registry/registry.h"

// A model as nodes, edges and functions. Every string_view points into the bytes of the model's
// file, which the Model owns, so weights are never copied. A model with faults can be represented
// too: see Body::faults.
namespace opcompat {

// The position of a node, an arg or a function that does not exist.
inline constexpr int kNowhere = -1;

// A node's reference to a function, as its op or in a func attr.
struct FunctionReference {
  std::string_view name{};
  // A position in Graph::bodies, or kNowhere.
  int body = kNowhere;
  // The node's attr that holds the reference, or "" if the function is the node's op.
  std::string_view attr{};
  // True if the node simply calls the function, and shape inference follows it into the body.
  bool is_call = false;
  // The values that the reference gives to the function's attrs.
  std::map<std::string_view, const pb::AttrValue*> bindings{};
};

// What a node is, apart from its name and the sources of its inputs. Most nodes of a graph share a
// few forms, so a pass can do its work once for each form.
struct NodeForm {
  // Holds the op, the device and the attrs, as ParseNode gives them. Internal attrs are left out,
  // and the tensor of a Const is empty: node_values.h reads those.
  pb::NodeDef node{};
  // The number of data inputs that are one tensor each.
  int input_count = 0;
  // True if it also has an input that stands for a whole list, which is possible in a function.
  bool has_list_input = false;
  // These three are set by internal attrs.
  bool skips_call_shape_inference = false, must_compile = false, asks_for_labelled_kernel = false;
  std::vector<FunctionReference> references{};
};

// The tensor that an input, a function's result or a signature names. If both `node` and `arg` are
// kNowhere, the name leads nowhere.
struct TensorSource {
  // As the file has it: "a:1", or in a function "a:y:0".
  std::string_view text{};
  // In a function, the name of the node's output arg. Empty in the main graph.
  std::string_view output{};
  // A position in Body::nodes.
  int node = kNowhere;
  // A position in the input args of the enclosing function.
  int arg = kNowhere;
  // Counts the tensors of `output` or `arg` or, in the main graph, all the tensors of the node.
  int index = 0;
  // True if there is no index, so that it stands for all the tensors of `output` or of a list arg.
  bool is_list = false;
};

struct Node {
  std::string_view name{};
  // The whole NodeDef in the wire format.
  std::string_view bytes{};
  const NodeForm* form = nullptr;
  std::vector<TensorSource> inputs{};
  // The positions in Body::nodes of its control inputs.
  std::vector<int> controls{};
  // 0 in a binary file.
  int line = 0;

  const std::string& op() const { return form->node.op(); }
};

// A fault in how nodes are named or connected, whatever their ops are.
struct StructureFault {
  // A string literal, such as "a cycle of nodes".
  std::string_view kind{};
  // The offending name, or "".
  std::string example{};
  // The first node that has the fault, or kNowhere, and the number of nodes that have it.
  int node = kNowhere;
  std::size_t count = 0;
};

// The main graph, or one function.
struct Body {
  // The function without its nodes. Empty for the main graph.
  pb::FunctionDef def{};
  // The whole FunctionDef in the wire format. Empty for the main graph.
  std::string_view bytes{};
  // In topological order, which is the file's order if that is one. A node comes before one of its
  // inputs only if it is the Merge of a loop, or if `faults` has a cycle.
  std::vector<Node> nodes{};
  // One for each output arg of the function.
  std::vector<TensorSource> results{};
  // At most one of each kind.
  std::vector<StructureFault> faults{};

  bool is_function() const { return bytes.data() != nullptr; }
  const pb::OpDef& signature() const { return def.signature(); }
  const std::string& name() const { return def.signature().name(); }
};

// An input or output of a signature. A sparse or composite tensor gives one for each component.
struct SignatureTensor {
  std::string key{};
  pb::TensorInfo info{};
  // A position in the main graph's nodes, or kNowhere, and the output of that node.
  int node = kNowhere, index = 0;
};

struct Signature {
  std::string name{};
  std::vector<SignatureTensor> inputs{}, outputs{};
};

// A name that a meta graph gives for a node of the main graph.
struct NamedNode {
  // Empty if the meta graph names none.
  std::string name{};
  int node = kNowhere;
};

// A file in a SavedModel's `assets` folder, and the node that is fed its path.
struct Asset {
  std::string file{};
  int node = kNowhere;
};

// One GraphDef with its library, and with what its meta graph says about it.
struct Graph {
  // The MetaGraphDef or, if there is none, the GraphDef in the wire format.
  std::string_view bytes{};
  pb::VersionDef versions{};
  // The main graph, and then the functions in the order of the file.
  std::vector<Body> bodies{};
  // The position in `bodies` of the first function of each name.
  std::unordered_map<std::string_view, int> functions{};
  std::deque<NodeForm> forms{};
  // The fields of a text file's graph that our schema lacks, each with a node that has it.
  struct ForeignUse {
    std::string node{}, function{};
    int line = 0;
    std::size_t count = 0;
  };
  std::map<std::string, ForeignUse> foreign_fields{};

  // A bare GraphDef has none of the members below.
  std::vector<std::string> tags{};
  // The release that wrote the graph, and its signatures of the ops that the graph uses.
  std::string tensorflow_version{};
  Registry own_ops{};
  std::vector<Signature> signatures{};
  NamedNode save_op{}, restore_op{};
  // The node that a loader feeds with the path of the variables.
  NamedNode restore_path{};
  // The positions in the main graph of the variables that TensorFlow 1 lists as local.
  std::set<int> local_variables{};
  // For each collection that names nodes which the graph lacks, the first such name.
  std::map<std::string, std::string> lost_members{};
  // What a loader runs after the restore op, such as the initializers of tables.
  std::vector<NamedNode> initializers{};
  std::vector<Asset> assets{};
  // What Python's loader rebuilds. It has no nodes in a model of TensorFlow 1.
  pb::SavedObjectGraph objects{};

  Graph() = default;
  // A copy would point into the original.
  Graph(const Graph&) = delete;
  Graph(Graph&&) = default;
  Graph& operator=(Graph&&) = default;

  const Body& main() const { return bodies.front(); }
  std::span<const Body> library() const { return std::span(bodies).subspan(1); }
  // Returns null if there is no such function.
  const Body* FindFunction(std::string_view name) const;
};

struct Model {
  std::unique_ptr<ModelFile> file{};
  // How messages name the file.
  std::string label{};
  std::vector<Graph> graphs{};

  bool IsSavedModel() const { return file->kind == &pb::SavedModel::default_instance(); }
  // "a SavedModel with 120 nodes and 4 functions".
  std::string Describe() const;
};

// Throws if the file is damaged.
Model ReadModel(ModelFile file);

}  // namespace opcompat
