#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks XlaCallModule nodes, and calls of functions that must be compiled.
std::unique_ptr<Pass> MakeXlaPass(const PassContext& context);

}  // namespace opcompat
