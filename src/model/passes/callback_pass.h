#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds nodes that call back into the Python process that saved the model.
std::unique_ptr<Pass> MakeCallbackPass(const PassContext& context);

}  // namespace opcompat
