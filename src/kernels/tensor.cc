#include "kernels/tensor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "registry/dtype.h"

namespace opcompat {

static_assert(std::endian::native == std::endian::little, "Tensors are used in place");

std::int64_t NumElements(const Shape& shape) {
  if (shape.size() > kMaxTensorRank) {
    throw InvalidInput("a tensor cannot have {} dimensions; the most is {}", shape.size(),
                       kMaxTensorRank);
  }
  std::int64_t product = 1;
  bool is_empty = false;
  for (const std::int64_t size : shape) {
    if (size < 0) throw InvalidInput("shape {} has a negative size", DescribeShape(shape));
    if (size == 0) {
      is_empty = true;
    } else if (__builtin_mul_overflow(product, size, &product)) {
      throw InvalidInput("the size of shape {} overflows 64 bits", DescribeShape(shape));
    }
  }
  if (product > kMaxTensorElements) {
    throw NoKernel("shape {} is past the limit of {} elements in a tensor", DescribeShape(shape),
                   kMaxTensorElements);
  }
  return is_empty ? 0 : product;
}

std::string DescribeShape(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ",")); }

Tensor Tensor::Zeros(pb::DataType dtype, Shape shape) {
  if (!IsStorable(dtype)) throw NoKernel("a tensor cannot hold {}", DtypeShortName(dtype));
  Tensor tensor{.dtype = dtype, .shape = std::move(shape)};
  const auto count = static_cast<std::size_t>(tensor.size());
  tensor.bytes.resize(count * ElementSize(dtype));
  if (dtype == pb::DT_STRING) tensor.strings.resize(count);
  return tensor;
}

void Tensor::CheckWellFormed() const {
  const auto count = static_cast<std::size_t>(size());
  const std::size_t string_count = dtype == pb::DT_STRING ? count : 0;
  if (strings.size() != string_count) {
    throw InvalidInput("a tensor of {} {} needs {} strings, not {}", DtypeShortName(dtype),
                       DescribeShape(shape), string_count, strings.size());
  }
  if (bytes.size() != count * ElementSize(dtype)) {
    throw InvalidInput("a tensor of {} {} needs {} bytes, not {}", DtypeShortName(dtype),
                       DescribeShape(shape), count * ElementSize(dtype), bytes.size());
  }
}

}  // namespace opcompat
