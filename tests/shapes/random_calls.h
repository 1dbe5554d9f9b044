#pragma once

#include <random>
#include <vector>

#include "shapes/test_graph.h"

// Calls of any op, valid or slightly wrong, and graphs that show only a part of such a call. In a
// call, a handle or a ref is given as the value that it holds.
namespace opcompat {

using Dice = std::mt19937;

// From `low` to `high`, both included.
inline int Roll(Dice& dice, int low, int high) {
  return low + static_cast<int>(dice() % static_cast<unsigned>(high - low + 1));
}

// Returns the small cases of the op's kernel or, if it has none, some guesses.
std::vector<OpCall> StartingCalls(const pb::OpDef& op, Dice& dice);

// Changes one shape, integer or attr. The call still fits its OpDef.
void Mutate(OpCall& call, Dice& dice);

// Returns a graph whose last node makes the call. Each input is a constant, a vector packed from
// constants and placeholders, or a placeholder that declares all, some or nothing of its shape.
TestGraph PartlyKnownGraph(const OpCall& call, Dice& dice, bool is_in_function = false);

// Returns a graph that computes a vector from the sizes of placeholders, as exporters do, and whose
// last node takes that vector as a shape.
TestGraph SizeArithmeticGraph(Dice& dice);

}  // namespace opcompat
