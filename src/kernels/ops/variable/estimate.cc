#include "kernels/ops/variable/estimate.h"

#include <algorithm>
#include <cmath>

#include "kernels/judge/arithmetic.h"

namespace opcompat::judge {
namespace {

// A kernel may group the steps of a formula in another way, which doubles the bound.
constexpr Real kRegrouping = 2;
// A complex product or quotient takes several real steps.
constexpr Real kComplexSteps = 3;

// For roots, powers and exponentials, which vector code only approximates. Narrow dtypes compute
// them in float, and round once.
Real FunctionUlps(pb::DataType dtype) { return ElementSize(dtype) <= 2 ? 0.5L : 2; }

// The error that a factor's error causes. An exact factor causes none, even beside an infinity.
Real Scaled(Real error, Real factor) { return error == 0 || factor == 0 ? 0 : error * factor; }

}  // namespace

Estimate::Estimate(const Element& element, pb::DataType dtype)
    : value_(element.value),
      dtype_(dtype),
      format_(FloatFormatOf(dtype)),
      is_complex_(IsComplex(dtype)) {
  if (!element.IsSpecified() || element.other_choice) {
    error_ = kInfinity;
  } else if (format_ != nullptr) {
    const bool may_be_flushed = dtype != pb::DT_HALF && format_->IsSubnormal(Magnitude(value_));
    error_ = element.roundings * element.size * format_->epsilon() / kRegrouping +
             (may_be_flushed ? Magnitude(value_) : 0);
  }
}

bool Estimate::Overflows() const {
  return format_ != nullptr && std::isfinite(real()) && std::abs(real()) > format_->max();
}

Element Estimate::ToElement() const {
  if (!std::isfinite(error_)) return Unspecified();
  if (format_ == nullptr) return IntegerResult(IntegerOf(value_), dtype_);
  // A recorded result may be off by this many ULP of `size` (see Bound::kRecorded). Using the same
  // number here gives generated and recorded cases the same tolerance.
  const Real roundings = ElementSize(dtype_) <= 2 ? 2 : 16;
  return {.value = value_,
          .bound = Bound::kCorrectlyRounded,
          .roundings = roundings,
          .size = kRegrouping * error_ / (roundings * format_->epsilon()),
          .is_sum = true};
}

Estimate Estimate::With(Number value, Real error) const {
  Estimate result = *this;
  result.value_ = value;
  result.error_ = error;
  return result;
}

Estimate Estimate::Step(Number value, Real error, Real ulps) const {
  // Beyond 64 bits a Real no longer holds every integer.
  if (format_ == nullptr && Magnitude(value) >= 0x1p64L) return With(value, kInfinity);
  if (format_ == nullptr) return With(value, error);
  if (is_complex_ && !(std::norm(value) <= format_->max())) return With(value, kInfinity);
  if (!IsFinite(value) || value == Number(0)) return With(value, error);
  // Half keeps its subnormal numbers. The other dtypes may flush them to zero.
  const Real underflow = format_->min_normal() * (dtype_ == pb::DT_HALF ? format_->epsilon() : 1);
  const Real rounding = ulps * format_->epsilon() * Magnitude(value);
  return With(value, error + (is_complex_ ? kComplexSteps : 1) * std::max(rounding, underflow));
}

Estimate operator+(const Estimate& a, const Estimate& b) {
  return a.Step(a.value_ + b.value_, a.error_ + b.error_);
}

Estimate operator*(const Estimate& a, const Estimate& b) {
  const Number product = a.is_complex_ ? a.value_ * b.value_ : a.real() * b.real();
  if (!IsFinite(product)) {
    const auto has_sure_sign = [](const Estimate& x) {
      return x.error_ == 0 || x.IsNan() || x.error_ < Magnitude(x.value_);
    };
    return a.Step(product, has_sure_sign(a) && has_sure_sign(b) ? 0 : kInfinity);
  }
  return a.Step(product, Scaled(a.error_, Magnitude(b.value_) + b.error_) +
                             Scaled(b.error_, Magnitude(a.value_)));
}

Estimate operator/(const Estimate& a, const Estimate& b) {
  const Number inverse = b.is_complex_ ? Real{1} / b.value_ : 1 / b.real();
  const Real least = Magnitude(b.value_) - b.error_;
  if (b.error_ > 0 && least <= 0) return a * b.With(inverse, kInfinity);
  // The inverse counts as a step, since a kernel may multiply by it.
  const Real error = Scaled(b.error_, Magnitude(inverse) / least);
  return a * b.Step(inverse, b.IsNan() ? 0 : error);
}

Estimate Estimate::Root() const {
  const Number root = is_complex_ ? std::sqrt(value_) : std::sqrt(real());
  // The root jumps at the negative axis, and a real one ends at zero.
  const Real margin = is_complex_ && real() < 0 ? std::abs(value_.imag()) : Magnitude(value_);
  const bool is_on_cut = is_complex_ && real() < 0 && margin == 0;
  if (is_on_cut || margin < kRegrouping * error_) return With(root, kInfinity);
  const Real error = IsFinite(root) ? Scaled(error_, 1 / Magnitude(root)) : error_;
  return Step(root, error, FunctionUlps(dtype_));
}

Estimate Estimate::Averaged(const Estimate& sample, const Estimate& decay) const {
  Estimate average = decay * *this + (Constant(1) - decay) * sample;
  average.error_ =
      std::max(average.error_, (*this + (sample - *this) * (Constant(1) - decay)).error_);
  return average;
}

Estimate Estimate::Signum() const {
  if (IsNan()) return *this;
  const bool may_flip = error_ > 0 && std::abs(real()) <= kRegrouping * error_;
  return With(real() == 0 ? 0 : std::copysign(Real{1}, real()), may_flip ? kInfinity : 0);
}

Estimate Estimate::Exponential() const {
  const Real power = std::exp(real());
  return Step(power, IsNan() ? 0 : Scaled(std::expm1(error_), power), FunctionUlps(dtype_));
}

Estimate Estimate::Raised(const Estimate& exponent) const {
  const auto power = [&](Real base) { return std::pow(base, exponent.real()); };
  const Real value = power(real());
  if (!std::isfinite(value) || error_ == 0) return Step(value, error_, FunctionUlps(dtype_));
  const Real least = std::max<Real>(real() - error_, 0);
  return Step(value, std::abs(power(real() + error_) - power(least)), FunctionUlps(dtype_));
}

Estimate Estimate::AtLeast(const Estimate& other) const {
  return With(std::fmax(real(), other.real()), std::max(error_, other.error_));
}

Estimate Estimate::Shrunk(const Estimate& amount) const {
  const Estimate excess = Absolute() - amount;
  if (excess.real() > 0) return real() > 0 ? excess : -excess;
  return With(0, -excess.real() <= kRegrouping * excess.error_ ? excess.error_ : 0);
}

}  // namespace opcompat::judge
