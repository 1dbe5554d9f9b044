#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds edges that read an output which does not exist, or whose dtype the input does not take, and
// calls that do not match their function. Edges of a node whose dtypes cannot be worked out are
// skipped; that node has a fault of its own.
std::unique_ptr<Pass> MakeEdgePass(const PassContext& context);

}  // namespace opcompat
