#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks the versions and the platforms of XlaCallModule nodes.
std::unique_ptr<Pass> MakeCallModulePass(const PassContext& context);

}  // namespace opcompat
