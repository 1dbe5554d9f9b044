#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks that signatures name tensors that exist, and feed every placeholder that they need.
std::unique_ptr<Pass> MakeSignaturePass(const PassContext& context);

}  // namespace opcompat
