#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks that the op of each node is registered, and that the node suits it.
std::unique_ptr<Pass> MakeNodePass(const PassContext& context);

}  // namespace opcompat
