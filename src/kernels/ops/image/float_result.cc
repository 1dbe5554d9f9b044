#include "kernels/ops/image/float_result.h"

#include <algorithm>
#include <cmath>

namespace opcompat::judge {
namespace {

// The range of float does not count: a step that overflows or underflows is the kernel's fault.
FloatResult AfterRounding(Real value, Real inherited_error) {
  int exponent = 0;
  const Real significand = std::frexp(value, &exponent);
  if (inherited_error == 0 && static_cast<float>(significand) == significand) return value;
  return {value, inherited_error + kFloatEpsilon * std::abs(value)};
}

}  // namespace

FloatResult operator+(FloatResult a, FloatResult b) {
  return AfterRounding(a.value + b.value, a.error + b.error);
}

FloatResult operator-(FloatResult a, FloatResult b) {
  return AfterRounding(a.value - b.value, a.error + b.error);
}

FloatResult operator*(FloatResult a, FloatResult b) {
  return AfterRounding(a.value * b.value,
                       a.error * std::abs(b.value) + b.error * (std::abs(a.value) + a.error));
}

FloatResult operator/(FloatResult a, FloatResult b) {
  const Real least_divisor = std::abs(b.value) - b.error;
  if (least_divisor <= 0) return {0, kInfinity};
  const Real quotient = a.value / b.value;
  return AfterRounding(quotient, (a.error + std::abs(quotient) * b.error) / least_divisor);
}

Element WithinError(Real value, Real error, Real size, pb::DataType dtype) {
  const FloatFormat& format = *FloatFormatOf(dtype);
  size = std::max(size, format.min_normal());
  return {.value = value,
          .bound = Bound::kCorrectlyRounded,
          .roundings = error / (format.epsilon() * size),
          .size = size,
          .is_sum = true};
}

Real ErrorOf(const Element& element, pb::DataType dtype) {
  const FloatFormat& format = *FloatFormatOf(dtype);
  return element.roundings * format.epsilon() * std::max(element.size, format.min_normal());
}

}  // namespace opcompat::judge
