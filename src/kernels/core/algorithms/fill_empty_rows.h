#pragma once

#include "kernels/core/context.h"

// The gradient of filling empty rows, which is the same for sparse and ragged tensors.
namespace opcompat::kernels {

// The inputs are the new place of each old value, and the gradient of the filled values. The
// outputs are the gradients of the old values and of the default value.
Shapes ShapeOfFillEmptyRowsGradient(const ShapeContext& context);
Tensors RunFillEmptyRowsGradient(const KernelContext& context);

}  // namespace opcompat::kernels
