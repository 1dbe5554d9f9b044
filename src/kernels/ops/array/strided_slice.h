#pragma once

#include "kernels/core/context.h"

namespace opcompat::kernels {

Shapes ShapeOfStridedSlice(const ShapeContext& context);
Tensors RunStridedSlice(const KernelContext& context);

// These slice a tensor of shape `whole`, for any op whose inputs 1 to 3 are begin, end and strides.
MaybeShape StridedSliceShape(const ShapeContext& context, const MaybeShape& whole);
// The result has the shape of the slice, and holds the offset of each element in that tensor.
Tensor StridedSliceOffsets(const KernelContext& context, const Shape& whole);

}  // namespace opcompat::kernels
