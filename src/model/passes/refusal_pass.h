#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds nodes that a registered CPU kernel refuses to run, such as those in the NCHW layout.
std::unique_ptr<Pass> MakeRefusalPass(const PassContext& context);

}  // namespace opcompat
