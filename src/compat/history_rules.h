#pragma once

#include "registry/finding.h"
#include "registry/history.h"

namespace opcompat {

// Returns a `history-rewritten` finding for each op of `before` whose entries do not all appear in
// `after` in the same order. Locations refer to `after`.
Findings FindRewrittenOps(const History& before, const History& after);

}  // namespace opcompat
