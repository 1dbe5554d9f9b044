#include "kernels/judge/folds.h"

#include <algorithm>
#include <cmath>

namespace opcompat::judge {
namespace {

// `sign` is 1 for the maximum and -1 for the minimum.
Element FoldExtreme(const FoldTerms& terms, pb::DataType dtype, Real sign) {
  Real best = kNan;
  bool has_nan = false;
  for (const Number& term : terms) {
    has_nan = has_nan || std::isnan(term.real());
    if (std::isnan(best) || sign * term.real() > sign * best) best = term.real();
  }
  Element extreme = Exactly(best);
  if (std::isnan(best)) {
    extreme = Exactly(FiniteLimitOf(dtype, -sign));
    const FloatFormat* format = FloatFormatOf(dtype);
    if (format != nullptr && format->has_infinity()) {
      extreme = Either(Exactly(-sign * kInfinity), extreme);
    }
  }
  return has_nan ? Either(Exactly(kNan), extreme, ToleratedDeviation::kNanConvention) : extreme;
}

}  // namespace

void RunningTotal::Add(Number term) {
  summation_.Add(term);
  ++count_;
  const Real real = term.real();
  sum_ += real;
  if (std::isfinite(real)) (real > 0 ? positive_ : negative_) += std::abs(real);
}

Element RunningTotal::OverflowingSum(Bound bound, Real divisor) const {
  if (FloatFormatOf(dtype_) == nullptr || IsComplex(dtype_)) return Unspecified();
  Element sum{.value = sum_ / divisor,
              .bound = bound,
              .roundings = RoundingsOfTerms(count_, dtype_),
              .size = (positive_ + negative_) / divisor,
              .is_sum = true};
  const Real limit = FloatFormatOf(dtype_ == pb::DT_HALF ? pb::DT_FLOAT : dtype_)->max();
  const bool may_rise = positive_ > limit, may_fall = negative_ > limit;
  if (may_rise) sum = Either(sum, Exactly(sum_ + kInfinity));
  if (may_fall) sum = Either(sum, Exactly(sum_ - kInfinity));
  return may_rise && may_fall ? Either(sum, Exactly(kNan)) : sum;
}

Element RunningTotal::Result() const {
  const Element sum = summation_.Sum();
  return sum.IsSpecified() ? sum : OverflowingSum(Bound::kCorrectlyRounded, 1);
}

Element RunningTotal::DividedBy(Real divisor) const {
  Element quotient = summation_.Sum();
  if (!quotient.IsSpecified()) return OverflowingSum(Bound::kApproximate, divisor);
  quotient.bound = Bound::kApproximate;
  quotient.value /= divisor;
  quotient.size /= divisor;
  return quotient;
}

Element RunningTotal::Mean() const {
  const bool is_float = FloatFormatOf(dtype_) != nullptr;
  if (count_ > 0) return is_float ? DividedBy(static_cast<Real>(count_)) : summation_.Mean();
  if (!is_float) return Exactly(0);
  const Element real = Either(Exactly(kNan), Exactly(0));
  return IsComplex(dtype_) ? Either(Exactly({kNan, kNan}), real) : real;
}

void RunningProduct::Add(Number factor) {
  if (format_ == nullptr) {
    if (!product_.IsSpecified()) return;
    product_ = IntegerResult(Times(IntegerOf(product_.value), IntegerOf(factor)), dtype_);
    return;
  }
  product_.value = IsComplex(dtype_) ? product_.value * factor : product_.real() * factor.real();
  if (factor != Number(1) && factor != Number(-1)) ++inexact_factors_;
  const Real magnitude = Magnitude(factor);
  if (magnitude != 0 && IsFinite(factor)) (magnitude < 1 ? smallest_ : largest_) *= magnitude;
}

Element RunningProduct::Result() const {
  if (format_ == nullptr) return product_;
  const Number value = product_.value;
  const bool may_overflow = largest_ > format_->max();
  if (IsComplex(dtype_) && (may_overflow || !IsFinite(value))) return Unspecified();
  if (std::isnan(value.real())) return product_;
  // A subnormal partial product may have lost any number of its digits.
  if (smallest_ < format_->min_normal()) return Unspecified();
  Element product{value, Bound::kCorrectlyRounded, RoundingsOfTerms(inexact_factors_, dtype_),
                  std::min(Magnitude(value), format_->max())};
  return may_overflow ? Either(product, Exactly(value.real() * kInfinity)) : product;
}

RunningTotal TotalOfTerms(const FoldTerms& terms, pb::DataType dtype) {
  RunningTotal total(dtype);
  for (const Number& term : terms) total.Add(term);
  return total;
}

Element FoldSum(const FoldTerms& terms, pb::DataType dtype) {
  return TotalOfTerms(terms, dtype).Result();
}

Element FoldMean(const FoldTerms& terms, pb::DataType dtype) {
  return TotalOfTerms(terms, dtype).Mean();
}

Element FoldProduct(const FoldTerms& terms, pb::DataType dtype) {
  RunningProduct product(dtype);
  for (const Number& factor : terms) product.Add(factor);
  return product.Result();
}

Element FoldMaximum(const FoldTerms& terms, pb::DataType dtype) {
  return FoldExtreme(terms, dtype, 1);
}

Element FoldMinimum(const FoldTerms& terms, pb::DataType dtype) {
  return FoldExtreme(terms, dtype, -1);
}

}  // namespace opcompat::judge
