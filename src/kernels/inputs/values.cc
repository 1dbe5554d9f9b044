#include "kernels/inputs/values.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

namespace opcompat::inputs {
namespace {

using judge::FloatFormat;
using judge::Number;
using judge::Real;

std::vector<Real> FloatEdges(const FloatFormat& format) {
  const Real epsilon = format.epsilon(), tiny = format.min_normal();
  std::vector<Real> edges{judge::kNan};
  for (const Real size : {0.0L,
                          tiny * epsilon,
                          tiny,
                          1e-6L,
                          1e-3L,
                          0.5L - epsilon / 4,
                          0.5L,
                          1 - epsilon / 2,
                          1.0L,
                          1 + epsilon,
                          1.5L,
                          2.0L,
                          2.5L,
                          3.0L,
                          7.0L,
                          20.0L,
                          100.0L,
                          1e3L,
                          1e6L,
                          1 / epsilon + 1,
                          std::log(format.max()) - 0.25L,
                          std::log(format.max()) + 0.25L,
                          format.max(),
                          judge::kInfinity}) {
    const bool fits = size <= format.max() || (std::isinf(size) && format.has_infinity());
    if (fits) edges.insert(edges.end(), {format.Round(size), -format.Round(size)});
  }
  return edges;
}

std::vector<Real> IntegerEdges(judge::IntegerRange range) {
  std::vector<Real> edges{range.lowest, range.lowest + 1, range.highest, range.highest - 1,
                          std::ceil(range.highest / 2)};
  // The last two are the first integers that a float and a double lack.
  for (const Real size : {0.0L, 1.0L, 2.0L, 3.0L, 7.0L, 100.0L, 0x1p24L + 1, 0x1p53L + 1}) {
    edges.insert(edges.end(), {size, 0 - size});
  }
  std::erase_if(edges, [&](Real edge) { return !range.Holds(edge); });
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

// Sizes whose square, cube, double or reciprocal is out of range, or only just within it.
std::vector<Real> ExtremeSizes(const FloatFormat& format) {
  const Real tiny = format.min_normal(), huge = format.max();
  return {tiny * 0.375L,
          tiny * 3,
          std::pow(tiny, 0.75L) / 3,
          std::sqrt(tiny) / 1.7L,
          std::cbrt(tiny) / 1.7L,
          std::cbrt(huge) * 1.7L,
          std::sqrt(huge) * 0.85L,
          std::sqrt(huge) * 1.7L,
          std::pow(huge, 0.75L) * 3,
          huge * 0.3L,
          huge * 0.7L};
}

// Numbers whose exponential, or the square of that, is just out of range.
std::vector<Real> ExtremeExponents(const FloatFormat& format) {
  const Real limit = std::log(format.max());
  return {limit / 2 + 1, -std::log(format.min_normal()) - 0.25L, limit + 0.125L, limit + 0.625L,
          limit + 2.5L};
}

std::vector<Number> RealExtremes(const FloatFormat& format) {
  std::vector<Real> sizes = ExtremeSizes(format);
  for (const Real size : ExtremeExponents(format)) sizes.push_back(size);
  // The last number with a fraction, and the first ones that int32 and int64 lack.
  sizes.insert(sizes.end(), {1 / format.epsilon() - 0.5L, 0x1p31L, 0x1p63L});
  std::vector<Number> values;
  for (const Real size : sizes) {
    if (size <= format.max())
      values.insert(values.end(), {format.Round(size), -format.Round(size)});
  }
  return values;
}

std::vector<Number> ComplexExtremes(const FloatFormat& format) {
  std::vector<Number> values;
  const auto add = [&](Real real, Real imag) {
    values.emplace_back(format.Round(real), format.Round(imag));
  };
  for (const Real size : ExtremeSizes(format)) {
    add(size, 0);
    add(0, -size);
    add(size * 0.8L, size);
    add(-size, size * 0.6L);
    add(-1, size);
  }
  for (const Real size : ExtremeExponents(format)) {
    for (const Real sign : {1, -1}) {
      add(sign * size, 0.75L);
      add(0.75L, sign * size);
    }
  }
  return values;
}

std::vector<Number> IntegerExtremes(judge::IntegerRange range) {
  const Real root = std::floor(std::sqrt(range.highest));
  std::vector<Number> values;
  for (const Real size : {root, root + 1, 64.0L, 0x1p8L, 0x1p16L, 0x1p31L, 0x1p32L}) {
    for (const Real value : {size, 0 - size}) {
      if (range.Holds(value)) values.emplace_back(value);
    }
  }
  return values;
}

Real RandomSign(Random& random) { return random.Whole(0, 1) == 0 ? 1 : -1; }

Real RandomSize(Random& random, int max_exponent) {
  const auto exponent = static_cast<int>(random.Whole(-max_exponent, max_exponent));
  return std::ldexp(random.Between(1, 2), exponent);
}

Real RandomFloat(pb::DataType dtype, Fill fill, Random& random) {
  const FloatFormat& format = *judge::FloatFormatOf(dtype);
  if (fill == Fill::kWhole) return static_cast<Real>(random.Whole(-3, 3));
  if (fill == Fill::kPositive) return RandomSize(random, 3);
  if (fill == Fill::kNearOne) return random.Between(0.6L, 1.2L);
  if (fill != Fill::kWide) return random.Between(-4, 4);
  const int widest = judge::IsComplex(dtype) ? 20 : std::ilogb(format.max()) - 1;
  const int max_exponent = std::min(widest, random.Pick<int>({2, 6, 24, widest}));
  const Real size = RandomSize(random, max_exponent);
  return RandomSign(random) * size;
}

Real RandomInteger(pb::DataType dtype, Fill fill, Random& random) {
  const judge::IntegerRange range = judge::IntegerRangeOf(dtype);
  const auto between = [&](Real low, Real high) {
    return std::floor(
        random.Between(std::max(low, range.lowest), std::min(high, range.highest) + 1));
  };
  if (fill == Fill::kWhole) return between(-3, 3);
  if (fill == Fill::kPositive) return between(1, 9);
  if (fill == Fill::kNearOne) return between(1, 2);
  if (fill == Fill::kWide) {
    const auto dropped = static_cast<int>(random.Whole(0, std::ilogb(range.highest)));
    return std::trunc(std::ldexp(between(range.lowest, range.highest), -dropped));
  }
  const Real limit = std::max(5.0L, std::floor(std::sqrt(range.highest) / 4));
  return between(-limit, limit);
}

std::vector<Number> DistinctValues(pb::DataType dtype, std::int64_t count, Random& random) {
  const bool is_float = judge::FloatFormatOf(dtype) != nullptr;
  const judge::IntegerRange range = judge::IntegerRangeOf(dtype);
  const std::int64_t lowest = is_float || range.lowest < 0 ? -count / 2 : 0;
  std::vector<Number> values;
  for (std::int64_t n = 0; n < count; ++n) {
    const auto value = static_cast<Real>(lowest + n);
    values.emplace_back(is_float ? value / 8 : std::clamp(value, range.lowest, range.highest));
    std::swap(values.back(), values[random.Whole(0, n)]);
  }
  return values;
}

Tensor RandomStrings(const Shape& shape, Random& random) {
  // A long one is stored apart from the tensor, and the last two differ after a zero byte.
  static const std::vector<std::string> kStrings{
      "",          "a",        "b", "ab", "op", "\xc3\xa9t\xc3\xa9", std::string(40, 'x'),
      {"a\0b", 3}, {"a\0c", 3}};
  Tensor tensor = Tensor::Zeros(pb::DT_STRING, shape);
  for (std::string& text : tensor.strings) text = random.Pick(kStrings);
  return tensor;
}

}  // namespace

Tensor RandomTensor(pb::DataType dtype, const Shape& shape, Fill fill, Random& random) {
  if (dtype == pb::DT_STRING) return RandomStrings(shape, random);
  std::vector<Number> values(NumElements(shape), 1);
  if (fill == Fill::kDistinct) {
    values = DistinctValues(dtype, std::ssize(values), random);
  } else if (fill == Fill::kEdges) {
    const std::vector<Number> edges = EdgeValues(dtype);
    for (Number& value : values) value = random.Pick(edges);
  } else if (fill != Fill::kOnes) {
    const auto part = judge::FloatFormatOf(dtype) != nullptr ? RandomFloat : RandomInteger;
    for (Number& value : values) {
      value.real(part(dtype, fill, random));
      if (judge::IsComplex(dtype)) value.imag(part(dtype, fill, random));
    }
  }
  return TensorWith(dtype, shape, values).value();
}

std::optional<Tensor> TensorWith(pb::DataType dtype, const Shape& shape,
                                 const std::vector<Number>& values) {
  if (dtype == pb::DT_STRING) return std::nullopt;
  const bool is_float = judge::FloatFormatOf(dtype) != nullptr;
  const judge::IntegerRange range = judge::IntegerRangeOf(dtype);
  Tensor tensor = Tensor::Zeros(dtype, shape);
  for (std::int64_t offset = 0; offset < std::ssize(values); ++offset) {
    const Real real = values[offset].real();
    if (!is_float && (!range.Holds(real) || real != std::floor(real))) return std::nullopt;
    judge::Store(tensor, offset, values[offset]);
  }
  return tensor;
}

std::vector<Number> EdgeValues(pb::DataType dtype) {
  const FloatFormat* format = judge::FloatFormatOf(dtype);
  if (!judge::IsComplex(dtype)) {
    const std::vector<Real> edges =
        format != nullptr ? FloatEdges(*format) : IntegerEdges(judge::IntegerRangeOf(dtype));
    return {edges.begin(), edges.end()};
  }
  // The last is so large that its square overflows.
  std::vector<Number> edges{{20, 20}, {-100, 0.5L}, {0.5L, 100}, {format->max() / 2, 1}};
  for (const Real real : {0.0L, 1e-6L, 0.5L, 1.0L, -1.0L, -2.5L}) {
    for (const Real imag : {0.0L, 1e-6L, 1.0L, -3.0L}) edges.emplace_back(real, imag);
  }
  return edges;
}

std::vector<Number> ExtremeValues(pb::DataType dtype) {
  const FloatFormat* format = judge::FloatFormatOf(dtype);
  if (format == nullptr) return IntegerExtremes(judge::IntegerRangeOf(dtype));
  return judge::IsComplex(dtype) ? ComplexExtremes(*format) : RealExtremes(*format);
}

std::vector<Number> ValuesAround(Number point, pb::DataType dtype) {
  const FloatFormat* format = judge::FloatFormatOf(dtype);
  if (format == nullptr || (point.imag() != 0 && !judge::IsComplex(dtype))) return {};
  std::vector<Number> directions{1, -1};
  if (judge::IsComplex(dtype))
    directions.insert(directions.end(), {{0, 1}, {0, -1}, {-0.6L, 0.8L}, {0.8L, -0.6L}});
  // Values lie twice as close just below a power of two.
  const Real size = point == Number(0) ? 1 : std::abs(point), step = format->Ulp(size) / 2;
  const Real root = std::sqrt(format->epsilon());
  std::vector<Number> values;
  const auto add = [&](Number value) {
    const Number rounded(format->Round(value.real()), format->Round(value.imag()));
    if (std::ranges::count(values, rounded) == 0) values.push_back(rounded);
  };
  add(point);
  for (const Real distance :
       {step, 2 * step, 4 * step, 70 * step, root / 3, std::sqrt(root) / 3, 0.03L}) {
    for (const Number direction : directions) add(point + distance * direction);
  }
  return values;
}

std::vector<Tensor> AllValues(pb::DataType dtype) {
  constexpr std::int64_t kLength = 4096;
  if (ElementSize(dtype) == 1) {
    const int bits = IntegerFormatOf(dtype).value_or(IntegerFormat{.bits = 8}).bits;
    std::vector<std::uint8_t> patterns(dtype == pb::DT_BOOL ? 2 : 1 << bits);
    std::iota(patterns.begin(), patterns.end(), 0);
    return {Tensor::Of(dtype, {std::ssize(patterns)}, patterns)};
  }
  std::vector<Tensor> tensors;
  std::vector<std::uint16_t> patterns(kLength);
  for (int first = 0; first <= 0xffff; first += kLength) {
    std::iota(patterns.begin(), patterns.end(), first);
    tensors.push_back(Tensor::Of(dtype, {kLength}, patterns));
  }
  return tensors;
}

}  // namespace opcompat::inputs
