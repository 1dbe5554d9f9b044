#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compat/op_change.h"

// Args are compared as a flat list of "slots", one for each input or output tensor of a node in an
// old graph. A type or length that depends on an attr of the old op can have any value, so it stays
// symbolic. One that depends on a new attr takes that attr's default.
namespace opcompat {

enum class Side { kInput, kOutput };

// Consecutive slots of one arg and one type.
struct SlotRun {
  std::string type{};
  std::int64_t count = 1;

  bool operator==(const SlotRun&) const = default;
};

// An arg of the old or the new op, with its position among that op's inputs or outputs.
struct PlacedArg {
  const pb::ArgDef* def = nullptr;
  int index = 0;
  // Empty for a list that is empty by default.
  std::vector<SlotRun> slots{};

  const std::string& name() const { return def->name(); }
};

using PlacedArgs = std::vector<PlacedArg>;

// Returns the inputs or outputs of `op` with their slots. `op` is `pair.before` or `pair.after`.
PlacedArgs PlaceArgs(const OpPair& pair, const pb::OpDef& op, Side side);

// An arg of the old op and the corresponding arg of the new op.
struct ArgMatch {
  const PlacedArg* before = nullptr;
  const PlacedArg* after = nullptr;

  bool operator==(const ArgMatch&) const = default;
};

// Returns the pairs of old and new args that share slots, in order. Returns nullopt if the two slot
// lists differ. Inputs must agree in type, and outputs in both name and type.
std::optional<std::vector<ArgMatch>> MatchBySlots(const PlacedArgs& before, const PlacedArgs& after,
                                                  Side side);

// Returns true if an input became a ref or an output stopped being one. The opposite changes are
// compatible.
bool BreaksRef(const ArgMatch& match, Side side);

}  // namespace opcompat
