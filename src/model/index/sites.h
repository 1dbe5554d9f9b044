#pragma once

#include <compare>
#include <vector>

#include "graph/graph.h"

namespace opcompat {

// How a node is connected to the main graph, which decides whether an import looks at it.
enum class Depth {
  kGraph,
  // In a function that the graph calls, directly or through other calls.
  kCalled,
  // In any other function.
  kNotCalled,
};

// What a node is needed for. A node that serves several purposes has the last of them.
enum class Purpose { kNone, kSave, kRestore, kInitializer, kSignature };

// Where a node is in the model, which decides when TensorFlow meets its faults.
struct Site {
  Depth depth = Depth::kGraph;
  Purpose purpose = Purpose::kSignature;
  // True if it runs only inside functions that XLA compiles.
  bool is_compiled = false;
  // True for a node that its function's results do not depend on. It is built, but does not run.
  bool is_pruned = false;

  // True if loading the model and calling its signatures can run the node.
  bool Runs() const { return purpose >= Purpose::kRestore && !is_pruned; }
  auto operator<=>(const Site&) const = default;
};

// The site of every node of a graph. A model without signatures does not say what it is for, so all
// that it offers counts as a signature: its objects' functions, or else all nodes of the main
// graph.
class Sites {
 public:
  explicit Sites(const Graph& graph);

  // `body` is a position in Graph::bodies. `node` may be kNowhere in a function.
  Site Of(int body, int node) const;

 private:
  std::vector<Purpose> purposes_;
  std::vector<Site> functions_;
  // For each function, which of its nodes are not pruned. Empty if that is not known.
  std::vector<std::vector<bool>> needed_;
};

// The attr with which a node or a function demands to be compiled.
inline constexpr std::string_view kMustCompileAttr = "_XlaMustCompile";

bool MustCompile(const Body& function);

// Returns true if the reference, which is one of `caller`'s, makes XLA compile the function.
bool CompilesFunction(const NodeForm& caller, const FunctionReference& reference,
                      const Graph& graph);

// Returns a function that the graph calls and that ends up calling itself, or null.
const Body* FindRecursiveFunction(const Graph& graph);

}  // namespace opcompat
