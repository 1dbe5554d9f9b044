#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks the graph's versions, its structure, its function library and its unknown fields.
std::unique_ptr<Pass> MakeGraphPass(const PassContext& context);

}  // namespace opcompat
