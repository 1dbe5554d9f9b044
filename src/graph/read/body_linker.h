#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "graph/graph.h"

namespace opcompat {

// Turns the names in the main graph, or in one function, into positions. It sorts the nodes, and
// records the faults that do not depend on ops: invalid names, missing nodes and cycles.
class BodyLinker {
 public:
  // The body's `def` must be complete, and the body must outlive the linker.
  explicit BodyLinker(Body& body);

  // Returns true if the input can be a list of tensors. In a function, "node:output" means all the
  // tensors of that output, while "node:output:0" and "arg:0" mean one.
  bool StandsForList(std::string_view input) const;

  // Records that the node at that position must be placed with the node called `other`.
  void AddColocation(int node, std::string_view other);

  // Call it once all nodes are in the body. It fills in their inputs and the function's results.
  void Link();

  // After Link, returns the position of the node, or kNowhere.
  int FindNode(std::string_view name) const;

 private:
  void Note(std::string_view kind, std::string_view example, int node);
  void IndexNames();
  // `reader` is kNowhere for a function's result.
  TensorSource Resolve(std::string_view text, int reader);
  void LinkInputs(int position);
  void LinkResults();
  void Sort();

  Body& body_;
  std::unordered_map<std::string_view, int> args_, nodes_;
  std::vector<std::pair<int, std::string>> colocations_;
  // The last node that was counted for each of the body's faults.
  std::vector<int> last_counted_;
};

}  // namespace opcompat
