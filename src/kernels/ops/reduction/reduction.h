#pragma once

#include "kernels/core/context.h"

// The parts of the reductions' kernels that other families use too.
namespace opcompat::kernels {

// For an op that takes a tensor and the axes to reduce, and has the attr `keep_dims`.
Shapes ShapeOfAxisReduction(const ShapeContext& context);

// Reduces each row of a matrix to one element of a vector, as RowSums does.
using RowReduction = Tensor (*)(const Tensor& rows);

Tensor RowMinima(const Tensor& rows);
Tensor RowMaxima(const Tensor& rows);
Tensor FullRowMeans(const Tensor& rows);

}  // namespace opcompat::kernels
