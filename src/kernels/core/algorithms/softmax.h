#pragma once

#include "kernels/core/arrays.h"

// The kernel that the ops on dense and sparse logits share.
namespace opcompat::kernels {

// `logits` must not be empty.
Array<Wide> LogSoftmaxOf(const Array<Wide>& logits);

}  // namespace opcompat::kernels
