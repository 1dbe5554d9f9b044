#pragma once

#include "registry/finding.h"
#include "registry/history.h"

namespace opcompat {

// A `history-rewritten` for each op of `before` whose entries are not all still in `after`, in
// their order. Findings point into `after`.
Findings FindRewrittenOps(const History& before, const History& after);

}  // namespace opcompat
