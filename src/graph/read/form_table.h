#pragma once

#include <string>
#include <unordered_map>

#include "graph/graph.h"
#include "graph/read/body_linker.h"

namespace opcompat {

// Keeps each distinct form of a graph's nodes once.
class FormTable {
 public:
  explicit FormTable(Graph& graph) : graph_(graph) {}

  // The node must come from ParseNode. Its attrs are moved out of it.
  const NodeForm* Intern(pb::NodeDef& node, const BodyLinker& linker);

  // Fills in the references of every form. Call it once the graph has all its functions.
  void LinkFunctions();

 private:
  Graph& graph_;
  std::unordered_map<std::string, const NodeForm*> forms_;
};

}  // namespace opcompat
