#include "verify/compare/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>

namespace opcompat {
namespace {

using judge::Bound;
using judge::Element;
using judge::FloatFormat;
using judge::Number;
using judge::Real;
using judge::ToleratedDeviation;

bool IsRecorded(Bound bound) {
  return bound == Bound::kRecorded || bound == Bound::kRecordedSpecialFunction;
}

Real BoundInUlps(Bound bound, pb::DataType dtype) {
  if (bound == Bound::kCopied || bound == Bound::kExact) return 0;
  if (IsRecorded(bound)) {
    if (ElementSize(dtype) <= 2) return 2;
    return bound == Bound::kRecordedSpecialFunction ? 64 : 16;
  }
  if (judge::IsComplex(dtype)) return 32;
  if (bound == Bound::kCorrectlyRounded) return 0.5L;
  if (ElementSize(dtype) <= 2) return 3;
  return bound == Bound::kSpecialFunction ? 64 : 8;
}

double Saturated(Real value) {
  return static_cast<double>(std::min<Real>(value, std::numeric_limits<double>::max()));
}

bool IsSameValue(Real a, Real b) { return a == b || (std::isnan(a) && std::isnan(b)); }

// Sets a part to zero in both numbers if it is the same infinity in both, or NaN in both. That
// leaves the other part of a complex number to be compared.
void DropMatchingNonFiniteParts(Number& a, Number& b) {
  const auto match = [](Real x, Real y) { return !std::isfinite(x) && IsSameValue(x, y); };
  if (match(a.real(), b.real())) {
    a.real(0);
    b.real(0);
  }
  if (match(a.imag(), b.imag())) {
    a.imag(0);
    b.imag(0);
  }
}

// An infinity counts as the first power of two above the format's range, so a result that only just
// overflows has a small error.
Real Distance(Number got, Number want, const FloatFormat& format) {
  const Real beyond = format.max() + format.Ulp(format.max());
  const auto part = [&](Real a, Real b) {
    return std::clamp(a, -beyond, beyond) - (std::isinf(a) ? std::clamp(b, -beyond, beyond) : b);
  };
  return judge::Magnitude({part(got.real(), want.real()), part(got.imag(), want.imag())});
}

// Grades the elements of one floating-point output.
class FloatComparator {
 public:
  FloatComparator(pb::DataType dtype, Comparison& comparison)
      : dtype_(dtype), format_(*judge::FloatFormatOf(dtype)), comparison_(comparison) {}

  std::optional<WrongElement> CompareElement(Number got, const Element& want) {
    if (IsSameNumber(got, want.value)) {
      const bool is_zero = got == Number(0) && !judge::IsComplex(dtype_);
      if (is_zero && std::signbit(got.real()) != std::signbit(want.real())) {
        comparison_.deviations.insert(ToleratedDeviation::kSignOfZero);
      }
      return std::nullopt;
    }
    Number value = want.value;
    DropMatchingNonFiniteParts(got, value);
    const Real error = Distance(got, value, format_);
    const bool is_finite = judge::IsFinite(got);
    if (std::isnan(error) || !judge::IsFinite(value) || (!is_finite && IsRecorded(want.bound))) {
      return WrongElement{.is_gross = true};
    }

    const Real magnitude = judge::Magnitude(value), scale = std::max(magnitude, want.size);
    const Real own_ulp = format_.Ulp(magnitude);
    const Real ulp = scale == magnitude ? own_ulp : format_.Ulp(scale);
    const Real allowed =
        std::max(BoundInUlps(want.bound, dtype_) * (IsRecorded(want.bound) ? ulp : own_ulp),
                 want.roundings * format_.epsilon() * std::max(want.size, format_.min_normal()));
    if (error > allowed && IsFlushed(got, want, allowed)) {
      comparison_.deviations.insert(ToleratedDeviation::kSubnormal);
      return std::nullopt;
    }
    if (is_finite && (error <= allowed || !want.other_choice)) {
      comparison_.max_ulp = std::max(comparison_.max_ulp, Saturated(error / ulp));
    }
    if (error <= allowed) return std::nullopt;
    // So small an error is lost as soon as the result meets a float near 1.
    const Real negligible =
        std::max<Real>(format_.epsilon(), std::numeric_limits<float>::epsilon());
    const bool loses_half = error > std::sqrt(format_.epsilon()) * scale && error > negligible;
    WrongElement wrong{.is_gross = allowed == 0 || (loses_half && error > kGrossExcess * allowed)};
    if (is_finite) {
      const Real unit = magnitude > 0 ? own_ulp : ulp;
      wrong.ulps = Saturated(error / unit);
      wrong.allowed_ulps = Saturated(allowed / unit);
      wrong.weight = Saturated(error / (wrong.is_gross ? std::max<Real>(1, magnitude) : allowed));
    }
    return wrong;
  }

 private:
  bool IsFlushed(Number got, const Element& want, Real allowed) const {
    if (want.bound == Bound::kCopied || IsRecorded(want.bound)) return false;
    const auto is_flushed = [&](Real got_part, Real want_part) {
      // What is left of a result whose steps were flushed need not be zero. Half has no such steps.
      const Real limit = dtype_ == pb::DT_HALF ? 0 : format_.min_normal();
      return got_part == want_part ||
             (std::abs(want_part) < format_.min_normal() + allowed && std::abs(got_part) <= limit);
    };
    return allowed < format_.min_normal() && is_flushed(got.real(), want.real()) &&
           is_flushed(got.imag(), want.value.imag());
  }

  pb::DataType dtype_;
  const FloatFormat& format_;
  Comparison& comparison_;
};

std::optional<WrongElement> CompareElement(const Tensor& got, std::int64_t offset,
                                           const Element& want, Comparison& comparison) {
  if (judge::FloatFormatOf(got.dtype) != nullptr) {
    return FloatComparator(got.dtype, comparison).CompareElement(judge::Load(got, offset), want);
  }
  const bool is_right = got.dtype == pb::DT_STRING ? got.strings[offset] == want.text
                                                   : judge::Load(got, offset) == want.value;
  return is_right ? std::nullopt : std::optional(WrongElement{.is_gross = true});
}

// Whether the result matches one of the other choices of `want`. An unspecified choice matches any
// result.
bool MatchesOtherChoice(const Tensor& got, std::int64_t offset, const Element& want) {
  if (!want.other_choice) return false;
  const Element& other = *want.other_choice;
  Comparison unused;
  return !other.IsSpecified() || !CompareElement(got, offset, other, unused) ||
         MatchesOtherChoice(got, offset, other);
}

}  // namespace

bool IsSameNumber(Number a, Number b) {
  return IsSameValue(a.real(), b.real()) && IsSameValue(a.imag(), b.imag());
}

bool WrongElement::IsWorseThan(const WrongElement& other) const {
  return std::tuple(is_gross, !has_extreme_input, weight) >
         std::tuple(other.is_gross, !other.has_extreme_input, other.weight);
}

Comparison CompareOutputs(const std::vector<Tensor>& got, const std::vector<judge::Array>& want) {
  Comparison comparison;
  for (std::size_t output = 0; output < want.size(); ++output) {
    for (std::int64_t offset = 0; offset < std::ssize(want[output].elements); ++offset) {
      const Element& element = want[output].elements[offset];
      if (!element.IsSpecified()) continue;
      ++comparison.compared;
      std::optional<WrongElement> wrong = CompareElement(got[output], offset, element, comparison);
      if (!wrong) continue;
      if (MatchesOtherChoice(got[output], offset, element)) {
        if (element.tolerated != ToleratedDeviation::kNone)
          comparison.deviations.insert(element.tolerated);
        continue;
      }
      wrong->output = output;
      wrong->offset = offset;
      comparison.wrong_elements.push_back(*wrong);
    }
  }
  return comparison;
}

}  // namespace opcompat
