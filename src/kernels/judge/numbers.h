#pragma once

#include <complex>
#include <cstdint>
#include <limits>

#include "kernels/tensor.h"

// The judge's own reading, writing and rounding of every dtype.
namespace opcompat::judge {

using Real = long double;
using Number = std::complex<Real>;

static_assert(std::numeric_limits<Real>::digits >= 64, "a Real must hold every 64-bit integer");

inline constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
inline constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

// A binary floating-point format of at most 64 bits.
class FloatFormat {
 public:
  explicit FloatFormat(const FloatLayout& layout);

  int fraction_bits() const { return fraction_bits_; }
  bool has_infinity() const { return specials_ == FloatSpecials::kIeee; }
  Real epsilon() const { return epsilon_; }
  Real min_normal() const { return min_normal_; }
  Real max() const { return max_; }

  // The spacing of values at that magnitude; beyond `max`, the spacing at `max`.
  Real Ulp(Real magnitude) const;
  // To the nearest value, ties to even; beyond `max`, to infinity.
  Real Round(Real value) const;
  bool IsSubnormal(Real value) const { return value != 0 && std::abs(value) < min_normal_; }
  // Zero, or neither too small nor too large to keep full precision.
  bool IsInRange(Real value) const { return !IsSubnormal(value) && std::abs(value) <= max_; }

  Real Decode(std::uint64_t bits) const;
  // Rounds first. An infinity that the format lacks becomes NaN.
  std::uint64_t Encode(Real value) const;

 private:
  int fraction_bits_, min_exponent_;
  FloatSpecials specials_;
  std::uint64_t sign_bit_, max_bits_;
  Real epsilon_, min_normal_, max_ = 0;
};

// Of the two parts, for a complex dtype. Null for a dtype that is not floating-point.
const FloatFormat* FloatFormatOf(pb::DataType dtype);

inline bool IsComplex(pb::DataType dtype) { return KindOf(dtype) == DtypeKind::kComplex; }

inline bool IsFinite(Number value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

// std::abs, without its cost where the number is real.
inline Real Magnitude(Number value) {
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

// Of an integer dtype, or bool.
struct IntegerRange {
  Real lowest = 0, highest = 1;

  bool Holds(Real value) const { return value >= lowest && value <= highest; }
};
IntegerRange IntegerRangeOf(pb::DataType dtype);

// For any storable dtype but strings. A stored float is rounded, and an integer must be in range.
Number Load(const Tensor& tensor, std::int64_t offset);
void Store(Tensor& tensor, std::int64_t offset, Number value);

}  // namespace opcompat::judge
