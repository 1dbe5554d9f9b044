#pragma once

#include <cstdint>

#include "proto/values.pb.h"
#include "registry/dtype_traits.h"

namespace opcompat::kernels {

// One of the 8-bit floating-point formats, which Eigen lacks.
class Float8Format {
 public:
  // Throws NoKernel if `dtype` is not a float8.
  explicit Float8Format(pb::DataType dtype);

  float Decode(std::uint8_t bits) const;
  // Rounds to nearest, ties to even. Overflow gives an infinity if the format has one, else NaN.
  std::uint8_t Encode(float value) const;

  // Infinity if the format has it, else its largest number.
  float Highest() const;

 private:
  explicit Float8Format(const FloatLayout& layout);

  int fraction_bits_;
  int bias_;
  bool has_infinity_;
  // True if the bits that would be -0 are the only NaN.
  bool has_unsigned_zero_;
  std::uint8_t largest_finite_;
};

}  // namespace opcompat::kernels
