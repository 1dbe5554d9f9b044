#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds Const nodes whose tensor has another dtype than the node declares.
std::unique_ptr<Pass> MakeConstantPass(const PassContext& context);

}  // namespace opcompat
