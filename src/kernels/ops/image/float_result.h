#pragma once

#include <cstdint>

#include "kernels/judge/arithmetic.h"
#include "kernels/judge/array.h"

namespace opcompat::judge {

// The true value of a formula, and how far from it a kernel may be that evaluates the formula in
// float. The error is zero as long as every step is exact, so that a tie is then a real tie.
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
