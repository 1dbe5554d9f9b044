#include "kernels/ops/reduction/folds.h"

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

Real RoundingsOfTerms(std::int64_t count, pb::DataType dtype) {
  // As in Summation, a long sum may lose about 3%.
  const Real most = std::max<Real>(32, 1 / (32 * FloatFormatOf(dtype)->epsilon()));
  return std::min(static_cast<Real>(count), most);
}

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
  Element sum = summation_.Sum();
  if (!sum.IsSpecified()) return OverflowingSum(Bound::kCorrectlyRounded, 1);
  // Subnormal terms may be flushed, which changes the sum by no more than they add up to.
  if (sum.tolerated == ToleratedDeviation::kSubnormal) {
    sum.tolerated = ToleratedDeviation::kNone;
    if (dtype_ == pb::DT_HALF) return sum;
    const FloatFormat& format = *FloatFormatOf(dtype_);
    Element flushed = sum;
    flushed.roundings = RoundingsOfTerms(count_, dtype_);
    flushed.size += format.min_normal() / format.epsilon();
    return Either(sum, flushed, ToleratedDeviation::kSubnormal);
  }
  return sum;
}

Element RunningTotal::DividedBy(Real divisor) const {
  if (!summation_.Sum().IsSpecified()) return OverflowingSum(Bound::kApproximate, divisor);
  const auto divided = [&](Element sum) {
    sum.bound = Bound::kApproximate;
    sum.value /= divisor;
    sum.size /= divisor;
    return sum;
  };
  Element quotient = divided(Result());
  if (quotient.other_choice) {
    quotient.other_choice = std::make_shared<const Element>(divided(*quotient.other_choice));
  }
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

Real FiniteLimitOf(pb::DataType dtype, Real sign) {
  if (const FloatFormat* format = FloatFormatOf(dtype)) return sign * format->max();
  const IntegerRange range = IntegerRangeOf(dtype);
  return sign > 0 ? range.highest : range.lowest;
}

std::vector<Index> OffsetsAlongAxis(const Shape& shape, std::int64_t axis) {
  const std::int64_t stride = NumElements(From(shape, axis + 1));
  std::vector<Index> lines;
  ForEachIndex(Replaced(shape, axis, 1), [&](const Index& start) {
    auto offset = static_cast<std::int64_t>(OffsetOf(start, shape));
    for (std::int64_t& entry : lines.emplace_back(shape[axis])) {
      entry = offset;
      offset += stride;
    }
  });
  return lines;
}

}  // namespace opcompat::judge
