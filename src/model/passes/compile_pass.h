#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks the functions that must be compiled: the build needs XLA, and XLA needs their ops.
std::unique_ptr<Pass> MakeCompilePass(const PassContext& context);

}  // namespace opcompat
