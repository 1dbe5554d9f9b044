#include "kernels/judge/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "registry/dtype.h"

namespace opcompat::judge {
namespace {

template <typename Word>
std::uint64_t LoadWord(const std::uint8_t* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

std::uint64_t LoadBits(const Tensor& tensor, std::size_t first_byte, std::size_t byte_count) {
  const std::uint8_t* bytes = &tensor.bytes[first_byte];
  if (byte_count <= 2) return byte_count == 1 ? *bytes : LoadWord<std::uint16_t>(bytes);
  return byte_count == 4 ? LoadWord<std::uint32_t>(bytes) : LoadWord<std::uint64_t>(bytes);
}

void StoreBits(Tensor& tensor, std::size_t first_byte, std::size_t byte_count, std::uint64_t bits) {
  std::memcpy(&tensor.bytes[first_byte], &bits, byte_count);
}

std::uint64_t LowBits(int count) { return ~std::uint64_t{0} >> (64 - count); }

// PowerOfTwo and ExponentOf run for every element, and are much faster than ldexp and ilogb.
constexpr int kDoubleBias = 1023, kDoubleFractionBits = 52;

double PowerOfTwo(int exponent) {
  if (exponent <= -kDoubleBias) return std::ldexp(1.0, exponent);
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + kDoubleBias)
                               << kDoubleFractionBits);
}

// The exponent of a positive number within the range of normal doubles.
int ExponentOf(Real magnitude) {
  const auto nearest = static_cast<double>(magnitude);
  const std::uint64_t bits = std::bit_cast<std::uint64_t>(nearest) - (nearest > magnitude ? 1 : 0);
  return static_cast<int>(bits >> kDoubleFractionBits & LowBits(11)) - kDoubleBias;
}

}  // namespace

FloatFormat::FloatFormat(const FloatLayout& layout)
    : fraction_bits_(layout.fraction_bits),
      min_exponent_(1 - layout.bias),
      specials_(layout.specials),
      sign_bit_(std::uint64_t{1} << (layout.exponent_bits + fraction_bits_)),
      max_bits_(sign_bit_ - 1),
      epsilon_(std::ldexp(1.0L, -fraction_bits_)),
      min_normal_(std::ldexp(1.0L, min_exponent_)) {
  if (specials_ == FloatSpecials::kIeee) max_bits_ -= std::uint64_t{1} << fraction_bits_;
  if (specials_ == FloatSpecials::kAllOnesIsNan) max_bits_ -= 1;
  max_ = Decode(max_bits_);
}

Real FloatFormat::Ulp(Real magnitude) const {
  return PowerOfTwo(ExponentOf(std::clamp(magnitude, min_normal_, max_)) - fraction_bits_);
}

Real FloatFormat::Round(Real value) const {
  if (!std::isfinite(value)) return value;
  const Real ulp = Ulp(std::abs(value));
  const Real rounded = std::rint(value / ulp) * ulp;
  return std::abs(rounded) > max_ ? std::copysign(kInfinity, value) : rounded;
}

Real FloatFormat::Decode(std::uint64_t bits) const {
  if (bits == sign_bit_ && specials_ == FloatSpecials::kNegativeZeroIsNan) return kNan;
  const std::uint64_t magnitude = bits & (sign_bit_ - 1);
  const double sign = (bits & sign_bit_) != 0 ? -1 : 1;
  if (magnitude > max_bits_) {
    return has_infinity() && magnitude == max_bits_ + 1 ? sign * kInfinity : kNan;
  }
  const int exponent = std::max(static_cast<int>(magnitude >> fraction_bits_) - 1, 0);
  const std::uint64_t significand = magnitude - (std::uint64_t(exponent) << fraction_bits_);
  return sign * static_cast<double>(significand) *
         PowerOfTwo(exponent + min_exponent_ - fraction_bits_);
}

std::uint64_t FloatFormat::Encode(Real value) const {
  const Real magnitude = std::abs(Round(value));
  const std::uint64_t sign = std::signbit(value) ? sign_bit_ : 0;
  if (std::isinf(magnitude) && has_infinity()) return sign | (max_bits_ + 1);
  const bool has_one_zero = specials_ == FloatSpecials::kNegativeZeroIsNan;
  if (!std::isfinite(magnitude)) return has_one_zero ? sign_bit_ : sign_bit_ - 1;
  if (magnitude == 0) return has_one_zero ? 0 : sign;
  const std::uint64_t exponent = ExponentOf(std::max(magnitude, min_normal_)) - min_exponent_;
  // The significand's leading one carries into the exponent.
  return sign |
         ((exponent << fraction_bits_) + static_cast<std::uint64_t>(magnitude / Ulp(magnitude)));
}

const FloatFormat* FloatFormatOf(pb::DataType dtype) {
  // By the number of the dtype, since this is called for every element.
  static const auto kFormats = [] {
    std::vector<std::optional<FloatFormat>> formats(AllDtypes().back() + 1);
    for (const pb::DataType known : AllDtypes()) {
      if (const auto layout = FloatLayoutOf(known)) formats[known].emplace(*layout);
    }
    return formats;
  }();
  const auto number = static_cast<std::size_t>(dtype);
  return number < kFormats.size() && kFormats[number] ? &*kFormats[number] : nullptr;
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
