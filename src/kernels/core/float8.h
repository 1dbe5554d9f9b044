#pragma once

#include <cstdint>

#include "proto/values.pb.h"

namespace opcompat::kernels {

// One of the 8-bit floating-point formats, which Eigen lacks.
class Float8Format {
 public:
  explicit Float8Format(pb::DataType dtype);

  float Decode(std::uint8_t bits) const;
  // Rounds to nearest, ties to even. Overflow gives an infinity if the format has one, else NaN.
  std::uint8_t Encode(float value) const;

  // The significant bits, the implicit one included.
  int digits() const { return fraction_bits_ + 1; }
  // Infinity if the format has it, else its largest number.
  float Highest() const;

 private:
  int fraction_bits_ = 3;
  int bias_ = 7;
  bool has_infinity_ = false;
  // The bits that would be -0 are the only NaN.
  bool has_unsigned_zero_ = false;
  std::uint8_t largest_finite_ = 0x7f;
};

}  // namespace opcompat::kernels
