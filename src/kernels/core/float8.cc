#include "kernels/core/float8.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/errors.h"
#include "registry/dtype.h"

namespace opcompat::kernels {
namespace {

constexpr std::uint8_t kSignBit = 0x80;
constexpr std::uint8_t kMagnitudeBits = 0x7f;

FloatLayout Float8LayoutOf(pb::DataType dtype) {
  if (KindOf(dtype) != DtypeKind::kFloat8)
    throw NoKernel("{} is not a float8", DtypeShortName(dtype));
  return FloatLayoutOf(dtype).value();
}

std::uint8_t LargestFiniteBits(const FloatLayout& layout) {
  switch (layout.specials) {
    case FloatSpecials::kIeee:
      return kMagnitudeBits - (1 << layout.fraction_bits);
    case FloatSpecials::kAllOnesIsNan:
      return kMagnitudeBits - 1;
    case FloatSpecials::kNegativeZeroIsNan:
      break;
  }
  return kMagnitudeBits;
}

}  // namespace

Float8Format::Float8Format(pb::DataType dtype) : Float8Format(Float8LayoutOf(dtype)) {}

Float8Format::Float8Format(const FloatLayout& layout)
    : fraction_bits_(layout.fraction_bits),
      bias_(layout.bias),
      has_infinity_(layout.specials == FloatSpecials::kIeee),
      has_unsigned_zero_(layout.specials == FloatSpecials::kNegativeZeroIsNan),
      largest_finite_(LargestFiniteBits(layout)) {}

float Float8Format::Decode(std::uint8_t bits) const {
  const int magnitude = bits & kMagnitudeBits;
  const float sign = (bits & kSignBit) != 0 ? -1.0F : 1.0F;
  if (has_infinity_ && magnitude == largest_finite_ + 1) {
    return sign * std::numeric_limits<float>::infinity();
  }
  if (magnitude > largest_finite_ || (has_unsigned_zero_ && bits == kSignBit)) {
    return std::numeric_limits<float>::quiet_NaN();
  }
  const int exponent = std::max(magnitude >> fraction_bits_, 1);
  const int significand = magnitude - ((exponent - 1) << fraction_bits_);
  return sign * std::ldexp(static_cast<float>(significand), exponent - bias_ - fraction_bits_);
}

std::uint8_t Float8Format::Encode(float value) const {
  const std::uint8_t sign = std::signbit(value) ? kSignBit : 0;
  // An IEEE NaN is infinity with the top bit of the fraction set.
  const int nan_magnitude = largest_finite_ + 1 + (has_infinity_ ? 1 << (fraction_bits_ - 1) : 0);
  const std::uint8_t nan = has_unsigned_zero_ ? kSignBit : sign | nan_magnitude;
  if (std::isnan(value)) return nan;
  int magnitude = largest_finite_ + 1;
  if (std::isfinite(value)) {
    const int exponent = value == 0 ? 1 : std::max(std::ilogb(value) + bias_, 1);
    const float significand = std::ldexp(std::abs(value), bias_ + fraction_bits_ - exponent);
    magnitude = ((exponent - 1) << fraction_bits_) + static_cast<int>(std::nearbyint(significand));
  }
  if (magnitude > largest_finite_) return has_infinity_ ? sign | (largest_finite_ + 1) : nan;
  return magnitude == 0 && has_unsigned_zero_ ? 0 : sign | magnitude;
}

float Float8Format::Highest() const { return Decode(largest_finite_ + (has_infinity_ ? 1 : 0)); }

}  // namespace opcompat::kernels
