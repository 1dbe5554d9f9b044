#include "verify/judge/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace opcompat::judge {
namespace {

std::uint64_t LoadBits(const Tensor& tensor, std::size_t first_byte, std::size_t byte_count) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &tensor.bytes[first_byte], byte_count);
  return bits;
}

void StoreBits(Tensor& tensor, std::size_t first_byte, std::size_t byte_count, std::uint64_t bits) {
  std::memcpy(&tensor.bytes[first_byte], &bits, byte_count);
}

std::uint64_t LowBits(int count) { return ~std::uint64_t{0} >> (64 - count); }

}  // namespace

FloatFormat::FloatFormat(int exponent_bits, int fraction_bits, int bias, Specials specials)
    : fraction_bits_(fraction_bits),
      min_exponent_(1 - bias),
      specials_(specials),
      sign_bit_(std::uint64_t{1} << (exponent_bits + fraction_bits)),
      max_bits_(sign_bit_ - 1),
      epsilon_(std::ldexp(1.0L, -fraction_bits)),
      min_normal_(std::ldexp(1.0L, min_exponent_)) {
  if (specials == Specials::kIeee) max_bits_ -= std::uint64_t{1} << fraction_bits;
  if (specials == Specials::kAllOnesIsNan) max_bits_ -= 1;
  max_ = Decode(max_bits_);
}

Real FloatFormat::Ulp(Real magnitude) const {
  return std::ldexp(1.0, std::ilogb(std::clamp(magnitude, min_normal_, max_)) - fraction_bits_);
}

Real FloatFormat::Round(Real value) const {
  if (!std::isfinite(value)) return value;
  const Real ulp = Ulp(std::abs(value));
  const Real rounded = std::rint(value / ulp) * ulp;
  return std::abs(rounded) > max_ ? std::copysign(kInfinity, value) : rounded;
}

Real FloatFormat::Decode(std::uint64_t bits) const {
  if (bits == sign_bit_ && specials_ == Specials::kNegativeZeroIsNan) return kNan;
  const std::uint64_t magnitude = bits & (sign_bit_ - 1);
  const double sign = (bits & sign_bit_) != 0 ? -1 : 1;
  if (magnitude > max_bits_) {
    return has_infinity() && magnitude == max_bits_ + 1 ? sign * kInfinity : kNan;
  }
  const int exponent = std::max(static_cast<int>(magnitude >> fraction_bits_) - 1, 0);
  const std::uint64_t significand = magnitude - (std::uint64_t(exponent) << fraction_bits_);
  return sign *
         std::ldexp(static_cast<double>(significand), exponent + min_exponent_ - fraction_bits_);
}

std::uint64_t FloatFormat::Encode(Real value) const {
  const Real magnitude = std::abs(Round(value));
  const std::uint64_t sign = std::signbit(value) ? sign_bit_ : 0;
  if (std::isinf(magnitude) && has_infinity()) return sign | (max_bits_ + 1);
  const bool has_one_zero = specials_ == Specials::kNegativeZeroIsNan;
  if (!std::isfinite(magnitude)) return has_one_zero ? sign_bit_ : sign_bit_ - 1;
  if (magnitude == 0) return has_one_zero ? 0 : sign;
  const std::uint64_t exponent = std::max(std::ilogb(magnitude) - min_exponent_, 0);
  // The significand's leading one carries into the exponent.
  return sign |
         ((exponent << fraction_bits_) + static_cast<std::uint64_t>(magnitude / Ulp(magnitude)));
}

const FloatFormat* FloatFormatOf(pb::DataType dtype) {
  using enum FloatFormat::Specials;
  static const FloatFormat kHalf(5, 10, 15, kIeee), kBfloat16(8, 7, 127, kIeee),
      kFloat(8, 23, 127, kIeee), kDouble(11, 52, 1023, kIeee), kE5m2(5, 2, 15, kIeee),
      kE4m3fn(4, 3, 7, kAllOnesIsNan), kE4m3fnuz(4, 3, 8, kNegativeZeroIsNan),
      kE4m3b11fnuz(4, 3, 11, kNegativeZeroIsNan), kE5m2fnuz(5, 2, 16, kNegativeZeroIsNan);
  // clang-format off
  switch (RealDtype(dtype)) {
    case pb::DT_HALF: return &kHalf;
    case pb::DT_BFLOAT16: return &kBfloat16;
    case pb::DT_FLOAT: return &kFloat;
    case pb::DT_DOUBLE: return &kDouble;
    case pb::DT_FLOAT8_E5M2: return &kE5m2;
    case pb::DT_FLOAT8_E4M3FN: return &kE4m3fn;
    case pb::DT_FLOAT8_E4M3FNUZ: return &kE4m3fnuz;
    case pb::DT_FLOAT8_E4M3B11FNUZ: return &kE4m3b11fnuz;
    case pb::DT_FLOAT8_E5M2FNUZ: return &kE5m2fnuz;
    default: return nullptr;
  }
  // clang-format on
}

IntegerRange IntegerRangeOf(pb::DataType dtype) {
  const std::optional<IntegerFormat> format = IntegerFormatOf(dtype);
  if (!format) return {};
  const auto highest = static_cast<Real>(LowBits(format->bits - (format->is_signed ? 1 : 0)));
  return {.lowest = format->is_signed ? -highest - 1 : 0, .highest = highest};
}

Number Load(const Tensor& tensor, std::int64_t offset) {
  const std::size_t size = ElementSize(tensor.dtype), first = offset * size;
  if (const FloatFormat* format = FloatFormatOf(tensor.dtype)) {
    if (!IsComplex(tensor.dtype)) return format->Decode(LoadBits(tensor, first, size));
    return {format->Decode(LoadBits(tensor, first, size / 2)),
            format->Decode(LoadBits(tensor, first + size / 2, size / 2))};
  }
  const std::uint64_t bits = LoadBits(tensor, first, size);
  const std::optional<IntegerFormat> format = IntegerFormatOf(tensor.dtype);
  if (!format) return bits != 0 ? 1 : 0;
  const int unused = 64 - format->bits;
  return format->is_signed ? static_cast<Real>(static_cast<std::int64_t>(bits << unused) >> unused)
                           : static_cast<Real>(bits & LowBits(format->bits));
}

void Store(Tensor& tensor, std::int64_t offset, Number value) {
  const std::size_t size = ElementSize(tensor.dtype), first = offset * size;
  const FloatFormat* format = FloatFormatOf(tensor.dtype);
  if (IsComplex(tensor.dtype)) {
    StoreBits(tensor, first, size / 2, format->Encode(value.real()));
    StoreBits(tensor, first + size / 2, size / 2, format->Encode(value.imag()));
  } else if (format != nullptr) {
    StoreBits(tensor, first, size, format->Encode(value.real()));
  } else {
    const int width = IntegerFormatOf(tensor.dtype).value_or(IntegerFormat{.bits = 1}).bits;
    const auto magnitude = static_cast<std::uint64_t>(std::abs(value.real()));
    StoreBits(tensor, first, size, (value.real() < 0 ? -magnitude : magnitude) & LowBits(width));
  }
}

}  // namespace opcompat::judge
