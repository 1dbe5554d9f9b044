#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "kernels/errors.h"
#include "registry/dtype_traits.h"

namespace opcompat {

using Shape = std::vector<std::int64_t>;

inline constexpr std::int64_t kMaxTensorElements = std::int64_t{1} << 25;
inline constexpr std::size_t kMaxTensorRank = 254;

// Throws InvalidInput for a negative size, for too many dimensions, or if the product of the
// nonzero sizes overflows. Throws NoKernel if that product exceeds kMaxTensorElements.
std::int64_t NumElements(const Shape& shape);

// "[2,3]".
std::string DescribeShape(const Shape& shape);

// A dense array of values.
struct Tensor {
  pb::DataType dtype = pb::DT_INVALID;
  Shape shape{};
  // Row-major and little-endian, ElementSize(dtype) bytes each. Empty for DT_STRING.
  std::vector<std::uint8_t> bytes{};
  // The elements of a DT_STRING tensor.
  std::vector<std::string> strings{};

  // A tensor whose bytes are all 0, or whose strings are all empty. Throws NoKernel unless
  // IsStorable(dtype).
  static Tensor Zeros(pb::DataType dtype, Shape shape);

  // T is any type with the layout of an element: std::uint16_t for half, std::uint8_t for bool.
  template <typename T>
  static Tensor Of(pb::DataType dtype, Shape shape, const std::vector<T>& values) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
    Tensor tensor{dtype, std::move(shape), {first, first + values.size() * sizeof(T)}};
    tensor.CheckWellFormed();
    return tensor;
  }

  std::int64_t size() const { return NumElements(shape); }
  int rank() const { return static_cast<int>(shape.size()); }

  template <typename T>
  T Get(std::int64_t index) const {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data() + index * sizeof(T), sizeof(T));
    return value;
  }

  template <typename T>
  void Set(std::int64_t index, const T& value) {
    std::memcpy(bytes.data() + index * sizeof(T), &value, sizeof(T));
  }

  // Throws InvalidInput unless it holds as many elements as its shape says.
  void CheckWellFormed() const;

  // Bit for bit.
  bool operator==(const Tensor&) const = default;
};

}  // namespace opcompat
