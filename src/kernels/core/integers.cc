#include "kernels/core/integers.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "registry/dtype.h"

namespace opcompat::kernels {
namespace {

std::uint64_t LowBits(int count) { return ~std::uint64_t{0} >> (64 - count); }

std::size_t BytesOf(IntegerFormat format) { return (format.bits + 7) / 8; }

}  // namespace

std::int64_t LowestOf(IntegerFormat format) {
  return format.is_signed ? static_cast<std::int64_t>(~HighestOf(format)) : 0;
}

std::uint64_t HighestOf(IntegerFormat format) {
  return LowBits(format.is_signed ? format.bits - 1 : format.bits);
}

std::uint64_t IntegerAt(const Tensor& tensor, IntegerFormat format, std::int64_t index) {
  std::uint64_t value = 0;
  std::memcpy(&value, tensor.bytes.data() + index * BytesOf(format), BytesOf(format));
  value &= LowBits(format.bits);
  return value > HighestOf(format) ? value | ~LowBits(format.bits) : value;
}

void SetIntegerAt(Tensor& tensor, IntegerFormat format, std::int64_t index, std::uint64_t value) {
  value &= LowBits(format.bits);
  std::memcpy(tensor.bytes.data() + index * BytesOf(format), &value, BytesOf(format));
}

Indices IndicesIn(const Tensor& tensor) {
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  const IntegerFormat format = IntegerFormatOf(tensor.dtype).value();
  Indices values(tensor.size());
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    const std::uint64_t value = IntegerAt(tensor, format, i);
    values[i] = static_cast<std::int64_t>(format.is_signed ? value : std::min(value, kLargest));
  }
  return values;
}

Tensor IndexTensor(pb::DataType dtype, Shape shape, const Indices& values) {
  const IntegerFormat format = IntegerFormatOf(dtype).value();
  Tensor tensor = Tensor::Zeros(dtype, std::move(shape));
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (std::cmp_greater(values[i], HighestOf(format))) {
      throw InvalidInput("the result {} does not fit {}", values[i], DtypeShortName(dtype));
    }
    SetIntegerAt(tensor, format, i, values[i]);
  }
  return tensor;
}

std::int64_t CheckIndex(std::int64_t index, std::int64_t size) {
  if (index < 0 || index >= size) throw InvalidInput("index {} is not in [0, {})", index, size);
  return index;
}

}  // namespace opcompat::kernels
