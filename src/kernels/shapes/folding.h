#pragma once

#include "kernels/shapes/infer_node.h"

namespace opcompat::kernels {

// Adds the values that follow from the inputs to `outputs`, which already have their shapes.
void FoldValues(ShapeStage stage, const OpNode& node, const KnownTensors& inputs,
                KnownTensors& outputs);

}  // namespace opcompat::kernels
