#include "kernels/judge/arithmetic.h"

#include <algorithm>
#include <cmath>

namespace opcompat::judge {
namespace {

using UnsignedInteger = unsigned __int128;

// A float holds every integer up to this value. Kernels should accumulate narrower dtypes in float.
constexpr Real kFloatIntegers = 0x1p24L;

// The larger or the smaller of `a` and `b`. If one is NaN, a kernel may return NaN, or ignore it
// and return the other.
Element Chosen(const Element& a, const Element& b, bool takes_larger) {
  const auto without_nan = [](const Element& element) {
    const bool has_choice = std::isnan(element.real()) && element.other_choice;
    return has_choice ? element.other_choice->real() : element.real();
  };
  const Real x = without_nan(a), y = without_nan(b);
  Element chosen = Exactly(takes_larger ? std::fmax(x, y) : std::fmin(x, y));
  if (!std::isnan(a.real()) && !std::isnan(b.real())) return chosen;
  return Either(Exactly(kNan), std::move(chosen), ToleratedDeviation::kNanConvention);
}

}  // namespace

Real RoundingsOfTerms(std::int64_t count, pb::DataType dtype) {
  constexpr Real kFew = 32;
  const Real most = std::max(kFew, 1 / (kFew * FloatFormatOf(dtype)->epsilon()));
  return std::min(static_cast<Real>(count), most);
}

Integer Times(Integer a, Integer b) {
  return static_cast<Integer>(static_cast<UnsignedInteger>(a) * static_cast<UnsignedInteger>(b));
}

Real Wrapped(Integer value, pb::DataType dtype) {
  const IntegerRange range = IntegerRangeOf(dtype);
  const Integer lowest = IntegerOf(range.lowest), mask = IntegerOf(range.highest) - lowest;
  return static_cast<Real>((((value & mask) - lowest) & mask) + lowest);
}

Element IntegerResult(Integer value, pb::DataType dtype) {
  const IntegerRange range = IntegerRangeOf(dtype);
  if (range.lowest < 0 && !range.Holds(static_cast<Real>(value))) return Unspecified();
  return Exactly(Wrapped(value, dtype));
}

void Summation::Add(Number term) {
  ++count_;
  if (format_ == nullptr) {
    integer_sum_ += IntegerOf(term);
    return;
  }
  sum_ += term;
  if (IsFinite(term)) magnitudes_ += Magnitude(term);
  are_whole_ = are_whole_ && term == Number(std::rint(term.real()), std::rint(term.imag()));
  has_subnormal_ = has_subnormal_ || format_->IsSubnormal(Magnitude(term));
}

void Summation::AddProduct(Number a, Number b) {
  if (format_ != nullptr) return Add(IsComplex(dtype_) ? a * b : a.real() * b.real());
  ++count_;
  // Signed products fit in 127 bits, but their sum need not.
  integer_sum_ = static_cast<Integer>(static_cast<UnsignedInteger>(integer_sum_) +
                                      Times(IntegerOf(a), IntegerOf(b)));
}

// Whether the sum must be exact. Whole numbers add up without rounding as long as the accumulator
// can hold every partial sum. That is so if the sum is small enough for the dtype itself. A larger
// sum must be exact too if its terms have one sign, float can hold it, and the dtype can represent
// the result. That case shows whether a kernel accumulates a narrow dtype in a wider one.
bool Summation::IsExact() const {
  if (!are_whole_) return false;
  if (magnitudes_ * format_->epsilon() <= 2) return true;
  const Real sum = std::abs(sum_.real());
  return magnitudes_ <= kFloatIntegers && sum == magnitudes_ && format_->Round(sum) == sum;
}

Element Summation::Sum() const {
  if (format_ == nullptr) return IntegerResult(integer_sum_, dtype_);
  if (magnitudes_ > format_->max() || (IsComplex(dtype_) && !IsFinite(sum_))) return Unspecified();
  // Subnormal terms may be flushed, except in half, which is added in float.
  const bool may_flush = has_subnormal_ && dtype_ != pb::DT_HALF;
  return {.value = sum_,
          .bound = Bound::kCorrectlyRounded,
          .roundings = IsExact() ? 0 : RoundingsOfTerms(count_, dtype_),
          .size = magnitudes_ + (may_flush ? format_->min_normal() / format_->epsilon() : 0),
          .is_sum = true};
}

Element Summation::Mean() const {
  if (count_ == 0) return Unspecified();
  if (format_ == nullptr) {
    // Integers are added in 64 bits.
    const bool is_signed = IntegerRangeOf(dtype_).lowest < 0;
    const IntegerRange wide = IntegerRangeOf(is_signed ? pb::DT_INT64 : pb::DT_UINT64);
    if (!wide.Holds(static_cast<Real>(integer_sum_))) return Unspecified();
    return IntegerResult(integer_sum_ / count_, dtype_);
  }
  Element mean = Sum();
  if (!mean.IsSpecified()) return mean;
  mean.bound = Bound::kApproximate;
  mean.value /= static_cast<Real>(count_);
  mean.size /= static_cast<Real>(count_);
  return mean;
}

Element Larger(const Element& a, const Element& b) { return Chosen(a, b, true); }

Element Smaller(const Element& a, const Element& b) { return Chosen(a, b, false); }

Real FiniteLimitOf(pb::DataType dtype, Real sign) {
  if (const FloatFormat* format = FloatFormatOf(dtype)) return sign * format->max();
  const IntegerRange range = IntegerRangeOf(dtype);
  return sign > 0 ? range.highest : range.lowest;
}

Real WorkingEpsilon(const FloatFormat& format) { return std::min(format.epsilon(), kFloatEpsilon); }

}  // namespace opcompat::judge
