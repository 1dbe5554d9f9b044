#pragma once

#include <cstdint>

#include "kernels/judge/arithmetic.h"

namespace opcompat::judge {

// The true value of a formula, and the largest error of a kernel that evaluates it in float. Unlike
// in Inexact (judge/inexact.h), the error stays zero as long as every step is exact, so that a
// check can tell an exact tie from a near one.
struct FloatResult {
  FloatResult(Real value, Real error = 0) : value(value), error(error) {}
  FloatResult(std::int64_t whole) : value(static_cast<Real>(whole)) {}

  Real lowest() const { return value - error; }
  Real highest() const { return value + error; }

  Real value;
  Real error = 0;
};

FloatResult operator+(FloatResult a, FloatResult b);
FloatResult operator-(FloatResult a, FloatResult b);
FloatResult operator*(FloatResult a, FloatResult b);
// The error is infinite if the divisor may be zero.
FloatResult operator/(FloatResult a, FloatResult b);

// A result in a floating-point `dtype` that is correctly rounded, or at most `error` from `value`.
// `size` is that of the numbers that it is computed from.
Element WithinError(Real value, Real error, Real size, pb::DataType dtype);
// The error that `element` allows, besides that of its bound.
Real ErrorOf(const Element& element, pb::DataType dtype);

}  // namespace opcompat::judge
