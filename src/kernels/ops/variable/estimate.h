#pragma once

#include "kernels/judge/array.h"

namespace opcompat::judge {

// The exact value of a formula, with a bound on the error of a kernel that rounds each step of the
// formula to the dtype. The bound follows cancellation and underflow, but allows no overflow.
// Unlike Inexact (judge/inexact.h), it also covers complex numbers and integers, and can start from
// the error of an earlier update. It has no gradients and no long sums.
class Estimate {
 public:
  // An input, or a result of an earlier update.
  Estimate(const Element& element, pb::DataType dtype);

  Real real() const { return value_.real(); }
  bool IsNan() const { return std::isnan(real()); }
  bool Overflows() const;

  // An exact number of the same dtype.
  Estimate Constant(Real value) const { return With(value, 0); }
  // Unspecified if the error has no bound, as after a division by what may round to zero.
  Element ToElement() const;

  friend Estimate operator+(const Estimate& a, const Estimate& b);
  friend Estimate operator*(const Estimate& a, const Estimate& b);
  friend Estimate operator/(const Estimate& a, const Estimate& b);
  friend Estimate operator-(const Estimate& a) { return a.With(-a.value_, a.error_); }
  friend Estimate operator-(const Estimate& a, const Estimate& b) { return a + -b; }

  Estimate Root() const;
  // decay * this + (1 - decay) * sample, which may also be computed as a step towards the sample.
  Estimate Averaged(const Estimate& sample, const Estimate& decay) const;

  // These are for real numbers.
  Estimate Absolute() const { return With(std::abs(real()), error_); }
  Estimate Signum() const;
  Estimate Exponential() const;
  Estimate Raised(const Estimate& exponent) const;
  // The larger of the two, leaving out a NaN.
  Estimate AtLeast(const Estimate& other) const;
  // Moves towards zero by `amount`, and stops there.
  Estimate Shrunk(const Estimate& amount) const;

 private:
  Estimate With(Number value, Real error) const;
  // The result of a step whose operands cause `error`, and which itself may be off by `ulps`.
  Estimate Step(Number value, Real error, Real ulps = 0.5L) const;

  Number value_;
  Real error_ = 0;
  pb::DataType dtype_;
  // Null for integers.
  const FloatFormat* format_;
  bool is_complex_;
};

}  // namespace opcompat::judge
