#pragma once

#include "kernels/tensor.h"

namespace opcompat::kernels {

// [batch, m, k] times [batch, k, n] is [batch, m, n], in `dtype`. Each operand may be conjugated.
Tensor MatrixProducts(const Tensor& a, const Tensor& b, pb::DataType dtype,
                      bool conjugate_a = false, bool conjugate_b = false);

}  // namespace opcompat::kernels
