#pragma once

#include <string>
#include <vector>

#include "commands/forks/fork_side.h"

namespace opcompat {

// The ops that one side's source lacks, although its build may well have them.
struct UnseenOps {
  // Those that a source of its kind never has.
  std::vector<std::string> by_design{};
  // A `fork-op-unseen` for each of the others.
  Findings findings{};
};

// Takes such ops out of every side, so that none of them seems added or removed. Theirs may be
// null.
UnseenOps SetAsideUnseenOps(const Versions<ForkSide*>& sides, Sources& sources);

}  // namespace opcompat
