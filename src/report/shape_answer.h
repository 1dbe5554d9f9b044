#pragma once

#include <string>

#include "kernels/shape_query.h"

// The output of `show --infer`: an op's output shapes, or why it refuses the inputs.
namespace opcompat {

std::string ShapesAsText(const pb::OpDef& op, const ShapeAnswer& answer);
std::string ShapesAsJson(const pb::OpDef& op, const ShapeAnswer& answer);

}  // namespace opcompat
