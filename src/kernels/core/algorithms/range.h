#pragma once

#include "kernels/core/dims.h"

// Arithmetic progressions. The start, the limit and the step are real scalars.
namespace opcompat::kernels {

// Throws InvalidInput if the step is zero or leads away from the limit.
std::int64_t RangeLength(const Tensor& start, const Tensor& limit, const Tensor& delta);

// A vector in the dtype of `start`.
Tensor RangeValues(const Tensor& start, const Tensor& delta, std::int64_t length);

}  // namespace opcompat::kernels
