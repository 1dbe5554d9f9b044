#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds nodes that exceed one of the limits in kernel_limits.h.
std::unique_ptr<Pass> MakeLimitPass(const PassContext& context);

}  // namespace opcompat
