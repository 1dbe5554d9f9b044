#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds nodes that are pinned to a device which the runtime does not have.
std::unique_ptr<Pass> MakePinPass(const PassContext& context);

}  // namespace opcompat
