#pragma once

#include <cstdint>

#include "kernels/tensor.h"

namespace opcompat {

// True for a floating-point element that is huge, tiny or not finite.
bool IsExtreme(const Tensor& tensor, std::int64_t offset);
bool HasExtremeElement(const Tensor& tensor);

// The same, but an element near the limits of its dtype counts too, whatever the dtype.
bool HasExtremeOrLimitElement(const Tensor& tensor);

}  // namespace opcompat
