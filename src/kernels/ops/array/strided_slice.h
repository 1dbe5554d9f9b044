#pragma once

#include "kernels/core/context.h"

namespace opcompat::kernels {

Shapes ShapeOfStridedSlice(const ShapeContext& context);
Tensors RunStridedSlice(const KernelContext& context);

}  // namespace opcompat::kernels
