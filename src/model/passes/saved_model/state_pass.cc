#include "model/passes/saved_model/state_pass.h"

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
        "initialized\". Python's loader often runs such a model, since it does not use those ops. "
        "In a graph without signatures, no node at all fills a variable or a table that is read.",
    .example = "A Keras 3 model was saved with tf.saved_model.save instead of model.export().",
    .fix =
        "Export the model again so that it tracks its variables and tables: with model.export() in "
        "Keras 3, and with main_op=tf.tables_initializer() in TensorFlow 1. "
        "Freeze a graph that has no signatures.",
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

bool OnlyAsksAboutState(std::string_view op) {
  return op == "VarIsInitializedOp" || op == "IsVariableInitialized" ||
         op.starts_with("LookupTableSize");
}

// Returns true if that input of a node with this op can be the first use of the state.
bool TakesEmptyState(std::string_view op, int input) {
  if (op == "MakeIterator") return true;
  return input == 0 && (op == "Assign" || op == "AssignVariableOp" || OnlyAsksAboutState(op) ||
                        op.starts_with("InitializeTable") || op.starts_with("LookupTableImport"));
}

// Nodes with the same shared name stand for the same state.
std::string_view ResourceOf(const Node& node) {
  const pb::AttrValue* shared = FindNodeAttr(node.form->node, "shared_name");
  return shared == nullptr || shared->s().empty() ? node.name : shared->s();
}

// Returns true for an op whose outputs are the handle or the ref that it was given.
bool PassesStateOn(std::string_view op, bool is_ref) {
  if (is_ref) return op.starts_with("Ref");
  return op == "Identity" || op == "Enter" || op == "Switch";
}

// Any op can read a ref. Of the ops that take a handle, one that we do not know may fill it.
bool NeedsFilledState(std::string_view op, bool is_ref_variable) {
  if (is_ref_variable) return op.find("Initializ") == std::string_view::npos;
  return op == "ReadVariableOp" || op == "AssignAddVariableOp" || op == "AssignSubVariableOp" ||
         op.starts_with("Resource") || op.starts_with("LookupTableFind");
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

  // Returns the variables and tables of the main graph that are read, and that no node can fill.
  std::set<int> FindNeverFilled(const GraphIndex& index) {
    const std::vector<Node>& nodes = graph_.main().nodes;
    std::set<std::string_view> filled;
    AddStateOfFunctions(index, filled);
    // For each node that gives a handle or a ref, the node that holds the state.
    std::map<int, int> holders;
    std::set<int> read;
    for (int reader = 0; std::cmp_less(reader, nodes.size()); ++reader) {
      const Node& node = nodes[reader];
      const State own = StateOf(node);
      if (own == State::kVariable || own == State::kTable) holders[reader] = reader;
      for (int input = 0; std::cmp_less(input, node.inputs.size()); ++input) {
        const auto holder = holders.find(node.inputs[input].node);
        if (holder == holders.end()) continue;
        const Node& state = nodes[holder->second];
        const bool is_ref_variable = state.op().starts_with("Variable");
        if (input == 0 && PassesStateOn(node.op(), is_ref_variable || state.op() == "HashTable")) {
          holders[reader] = holder->second;
          continue;
        }
        const Reader first = FirstReader({&node, input});
        if (first.node == nullptr || OnlyAsksAboutState(first.node->op())) continue;
        if (TakesEmptyState(first.node->op(), first.input) ||
            !NeedsFilledState(first.node->op(), is_ref_variable)) {
          filled.insert(ResourceOf(state));
        } else if (index.SiteOf(0, reader).Runs()) {
          read.insert(holder->second);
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

ModelFault NeverFilled(State state) {
  const bool is_variable = state == State::kVariable;
  ModelFault fault = EmptyState(state);
  fault.cause = is_variable ? "variables that no node assigns" : "tables that no node initializes";
  fault.problem = fmt::format("the graph reads {}, and fails", fault.cause);
  fault.loaders = LoaderSet::All();
  fault.workaround = is_variable
                         ? "freeze the graph, which turns its variables into constants"
                         : "freeze the graph with the table's initializer among its outputs";
  return fault;
}

}  // namespace

std::unique_ptr<Pass> MakeStatePass(const PassContext& context) {
  const Graph& graph = context.graph();
  FaultsBySite faults;
  const bool lost_restore_op = !graph.restore_op.name.empty() && graph.restore_op.node == kNowhere;
  // The user of any other model, or of one without signatures, decides what to run first. There
  // it is a fault only if nothing could fill the state.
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
  } else if (graph.signatures.empty() && graph.objects.nodes().empty()) {
    for (const int node : StateFinder(graph).FindNeverFilled(context.index)) {
      faults[NeverFilled(StateOf(graph.main().nodes[node]))][{}].Add(
          context.index.TallyOf(0, node));
    }
  }
  return std::make_unique<FixedFaults>(std::move(faults));
}

}  // namespace opcompat
