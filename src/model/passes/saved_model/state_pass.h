#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds variables and tables that a SavedModel's signatures read and that loading never fills.
std::unique_ptr<Pass> MakeStatePass(const PassContext& context);

}  // namespace opcompat
