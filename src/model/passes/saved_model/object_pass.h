#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks that Python's loader knows every kind of object in a SavedModel.
std::unique_ptr<Pass> MakeObjectPass(const PassContext& context);

}  // namespace opcompat
