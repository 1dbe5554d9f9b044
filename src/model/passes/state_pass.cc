#include "model/passes/state_pass.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <string>
#include <utility>

#include "graph/node_def.h"
#include "graph/walk.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kStateUninitialized{
    .id = "state-uninitialized",
    .severity = Severity::kError,
    .why =
        "A signature reads a variable, a table or an iterator that neither the restore op nor an "
        "initializer fills. The model loads, and then fails with \"Could not find variable\" or "
        "\"Table not "
        "initialized\". Python's loader often runs such a model, since it does not use those ops.",
    .example = "A Keras 3 model was saved with tf.saved_model.save instead of model.export().",
    .fix =
        "Export the model again so that it tracks its variables and tables: with model.export() in "
        "Keras 3, and with main_op=tf.tables_initializer() in TensorFlow 1.",
};

namespace {

enum class State { kNone, kVariable, kTable, kIterator };

// Mutable tables and one-shot iterators are ready without an initializer.
State StateOf(const Node& node) {
  const std::string& op = node.op();
  if (op == "VarHandleOp" || op == "VariableV2" || op == "Variable") return State::kVariable;
  if (op == "HashTableV2" || op == "HashTable") return State::kTable;
  return op == "IteratorV2" || op == "Iterator" ? State::kIterator : State::kNone;
}

// Returns true if that input of a node with this op can be the first use of the state.
bool TakesEmptyState(std::string_view op, int input) {
  if (op == "MakeIterator") return true;
  return input == 0 && (op == "Assign" || op == "AssignVariableOp" || op == "VarIsInitializedOp" ||
                        op == "IsVariableInitialized" || op.starts_with("InitializeTable") ||
                        op.starts_with("LookupTableImport") || op.starts_with("LookupTableSize"));
}

// Nodes with the same shared name stand for the same state.
std::string_view ResourceOf(const Node& node) {
  const pb::AttrValue* shared = FindNodeAttr(node.form->node, "shared_name");
  return shared == nullptr || shared->s().empty() ? node.name : shared->s();
}

class StateFinder {
 public:
  explicit StateFinder(const Graph& graph) : graph_(graph) {}

  // Returns the nodes of the main graph whose state a signature reads while it is empty.
  std::set<int> FindEmpty(const GraphIndex& index) {
    const std::vector<Node>& nodes = graph_.main().nodes;
    std::vector<int> roots{graph_.restore_op.node};
    for (const NamedNode& initializer : graph_.initializers) roots.push_back(initializer.node);
    std::set<std::string_view> filled;
    for (const int node : NodeWalker(graph_.main()).Needs(roots)) {
      if (StateOf(nodes[node]) != State::kNone) filled.insert(ResourceOf(nodes[node]));
    }
    AddStateOfFunctions(index, filled);
    std::set<int> read;
    for (int reader = 0; std::cmp_less(reader, nodes.size()); ++reader) {
      if (index.SiteOf(0, reader).purpose != Purpose::kSignature) continue;
      for (int input = 0; std::cmp_less(input, nodes[reader].inputs.size()); ++input) {
        const int source = nodes[reader].inputs[input].node;
        if (source == kNowhere || index.SiteOf(0, source).purpose != Purpose::kSignature) continue;
        const Node& state = nodes[source];
        if (StateOf(state) == State::kNone || filled.contains(ResourceOf(state))) continue;
        const Reader first = FirstReader({&nodes[reader], input});
        if (first.node == nullptr) continue;
        if (TakesEmptyState(first.node->op(), first.input)) {
          filled.insert(ResourceOf(state));
        } else {
          read.insert(source);
        }
      }
    }
    std::erase_if(read, [&](int node) { return filled.contains(ResourceOf(nodes[node])); });
    return read;
  }

 private:
  struct Reader {
    const Node* node = nullptr;
    int input = 0;
  };

  // A function can reach state by its shared name, without being passed a handle. We do not follow
  // what it does there.
  void AddStateOfFunctions(const GraphIndex& index, std::set<std::string_view>& filled) const {
    for (int body = 1; std::cmp_less(body, graph_.bodies.size()); ++body) {
      if (!index.SiteOf(body, kNowhere).Runs()) continue;
      for (const Node& node : graph_.bodies[body].nodes) {
        if (StateOf(node) != State::kNone) filled.insert(ResourceOf(node));
      }
    }
  }

  // Follows a tensor into calls, to the first node that uses it. The node is null if none does.
  Reader FirstReader(Reader reader) {
    std::vector<Reader*> passed;
    while (reader.node != nullptr) {
      const NodeForm& form = *reader.node->form;
      const bool is_call =
          IsPartitionedCall(form.node) || graph_.functions.contains(form.node.op());
      if (!is_call || form.references.empty() || form.references.back().body == kNowhere) break;
      const int body = form.references.back().body;
      const auto [readers, is_new] = first_readers_.try_emplace(body);
      if (is_new) readers->second = FirstReadersOfArgs(graph_.bodies[body]);
      // The slot is emptied meanwhile, which ends a recursion.
      passed.push_back(&readers->second[reader.input]);
      reader = std::exchange(*passed.back(), {});
    }
    for (Reader* slot : passed) *slot = reader;
    return reader;
  }

  static std::map<int, Reader> FirstReadersOfArgs(const Body& function) {
    std::map<int, Reader> readers;
    for (const Node& node : function.nodes) {
      for (int input = 0; std::cmp_less(input, node.inputs.size()); ++input) {
        const int arg = node.inputs[input].arg;
        if (arg != kNowhere) readers.try_emplace(arg, Reader{&node, input});
      }
    }
    return readers;
  }

  const Graph& graph_;
  // By function and arg.
  std::map<int, std::map<int, Reader>> first_readers_;
};

// For a model of TensorFlow 1, Python makes up a restore op if there is none. It also makes up an
// initializer, which fills tables and local variables.
bool IsFilledByPython(int node, const Graph& graph) {
  const State state = StateOf(graph.main().nodes[node]);
  if (state == State::kTable || graph.local_variables.contains(node)) {
    return graph.initializers.empty();
  }
  return state == State::kVariable && graph.restore_op.name.empty();
}

ModelFault EmptyState(State state) {
  const bool is_variable = state == State::kVariable;
  const char* kind = is_variable ? "variable" : state == State::kTable ? "table" : "iterator";
  const std::string what = is_variable ? "variables that the restore op never fills"
                                       : fmt::format("{}s that are never initialized", kind);
  return {.rule = &kStateUninitialized,
          .subject = kind,
          .problem = fmt::format("a signature reads {}, and fails", what),
          .stage = Stage::kRun,
          .loaders = {Loader::kSession, Loader::kServing},
          .cause = what,
          .depends_on_ops = false,
          .is_broken_model = true};
}

}  // namespace

std::unique_ptr<Pass> MakeStatePass(const PassContext& context) {
  const Graph& graph = context.graph();
  FaultsBySite faults;
  const bool lost_restore_op = !graph.restore_op.name.empty() && graph.restore_op.node == kNowhere;
  // The user of any other model, or of one without signatures, decides what to run first.
  if (context.model.IsSavedModel() && !graph.signatures.empty() && !lost_restore_op) {
    std::map<State, NodeTally> empty;
    std::set<State> empty_in_python;
    for (const int node : StateFinder(graph).FindEmpty(context.index)) {
      const State state = StateOf(graph.main().nodes[node]);
      empty[state].Add(context.index.TallyOf(0, node));
      if (!IsFilledByPython(node, graph)) empty_in_python.insert(state);
    }
    for (const auto& [state, nodes] : empty) {
      ModelFault fault = EmptyState(state);
      if (empty_in_python.contains(state)) fault.loaders = LoaderSet::All();
      faults[fault][{}] = nodes;
    }
  }
  return std::make_unique<FixedFaults>(std::move(faults));
}

}  // namespace opcompat
