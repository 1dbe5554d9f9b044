#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/core/dims.h"

// Reads and writes tensors of any integer dtype.
namespace opcompat::kernels {

std::int64_t LowestOf(IntegerFormat format);
std::uint64_t HighestOf(IntegerFormat format);

// An element as 64 bits of two's complement. `format` is that of the tensor's dtype.
std::uint64_t IntegerAt(const Tensor& tensor, IntegerFormat format, std::int64_t index);
// Keeps the low bits of `value`.
void SetIntegerAt(Tensor& tensor, IntegerFormat format, std::int64_t index, std::uint64_t value);

// A uint64 past the largest int64 becomes that, which is out of range wherever it is used.
Indices IndicesIn(const Tensor& tensor);

// Throws InvalidInput if a value, none of which is negative, does not fit the dtype.
Tensor IndexTensor(pb::DataType dtype, Shape shape, const Indices& values);

// `index`, unless it is outside [0, size).
std::int64_t CheckIndex(std::int64_t index, std::int64_t size);

}  // namespace opcompat::kernels
