#pragma once

#include <memory>

#include "model/passes/pass.h"

namespace opcompat {

// Finds nodes that refuse the shapes or constants that reach them. Shapes are inferred once, and
// each target only decides which of the import's faults it is known to have.
std::unique_ptr<Pass> MakeShapePass(const PassContext& context);

}  // namespace opcompat
