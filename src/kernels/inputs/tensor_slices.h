#pragma once

#include <cstdint>
#include <vector>

#include "kernels/tensor.h"

namespace opcompat {

// The slices of `tensor` at those positions along `axis`, bit for bit.
Tensor PickAlong(const Tensor& tensor, int axis, const std::vector<std::int64_t>& positions);

}  // namespace opcompat
