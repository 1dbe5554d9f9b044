#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compat/op_change.h"

// A node of an old graph fills a flat list of slots, whatever args they belong to. Attrs that the
// old op had can hold anything, so they stay symbolic; new attrs take their defaults.
namespace opcompat {

enum class Side { kInput, kOutput };

// Consecutive slots of one arg and one type.
struct SlotRun {
  std::string type{};
  std::int64_t count = 1;

  bool operator==(const SlotRun&) const = default;
};

// An arg of either side, with its position among that op's inputs or outputs.
struct PlacedArg {
  const pb::ArgDef* def = nullptr;
  int index = 0;
  // Empty for a list that is empty by default.
  std::vector<SlotRun> slots{};

  const std::string& name() const { return def->name(); }
};

using PlacedArgs = std::vector<PlacedArg>;

// `op` is one of the pair.
PlacedArgs PlaceArgs(const OpPair& pair, const pb::OpDef& op, Side side);

// An old arg and a new one that stand for each other.
struct ArgMatch {
  const PlacedArg* before = nullptr;
  const PlacedArg* after = nullptr;

  bool operator==(const ArgMatch&) const = default;
};

// The args that share slots, in order, if the two lists of slots agree: in type for inputs, in
// name and type for outputs.
std::optional<std::vector<ArgMatch>> MatchBySlots(const PlacedArgs& before, const PlacedArgs& after,
                                                  Side side);

// An input may stop being a ref and an output may become one, not the reverse.
bool BreaksRef(const ArgMatch& match, Side side);

}  // namespace opcompat
