#pragma once

#include <vector>

#include "graph/walk.h"

// Which nodes of a body run when the body does, and which tensors a run may replace.
namespace opcompat {

// Marks the nodes that a function's results and control outputs depend on.
std::vector<bool> NodesOfResults(const Body& function);

// Marks the nodes that lie behind a Switch, in a branch or in the body of a loop.
std::vector<bool> NodesBehindSwitches(const Body& body);

// Returns the outputs of the main graph whose shapes are not what their nodes say: those that a
// signature feeds, unless they are placeholders, and variables that are assigned other shapes.
NodeWalker::Tensors ReplaceableTensors(const Graph& graph);

}  // namespace opcompat
