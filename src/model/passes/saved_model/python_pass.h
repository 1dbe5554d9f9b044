#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds nodes that call back into the Python process that saved the model, ops that only the
// Python package registers, and nodes that Python's loader breaks.
std::unique_ptr<Pass> MakePythonPass(const PassContext& context);

}  // namespace opcompat
