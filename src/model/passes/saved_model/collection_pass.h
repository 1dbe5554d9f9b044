#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds collections that name a node which the graph lacks.
std::unique_ptr<Pass> MakeCollectionPass(const PassContext& context);

}  // namespace opcompat
