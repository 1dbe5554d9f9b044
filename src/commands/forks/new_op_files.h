#pragma once

#include <cstddef>

#include "commands/forks/fork_side.h"

namespace opcompat {

struct NewOpFiles {
  std::size_t count = 0;
  // A warning for each file that cannot be read.
  Findings findings{};
};

// A fork keeps its own ops wherever it likes. If both sides are whole trees, this adds to the fork
// the ops of the C++ files that the base lacks. Tests and examples are left out.
NewOpFiles AddOpsOfNewFiles(const ForkSide& base, const Sources& sources, ForkSide& fork);

// The same for upstream, but only for the ops that the fork has. Upstream may have moved one out of
// tensorflow/core/ops, or have an op of the same name in another folder.
NewOpFiles AddForksOpsOfNewFiles(const ForkSide& base, const Registry& fork, const Sources& sources,
                                 ForkSide& upstream);

}  // namespace opcompat
