#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Checks that a SavedModel's folder has its variables and assets.
std::unique_ptr<Pass> MakeFilesPass(const PassContext& context);

}  // namespace opcompat
