// The gamma function and its relatives.

#include <boost/math/special_functions/bernoulli.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <numbers>
#include <optional>
#include <unsupported/Eigen/SpecialFunctions>

#include "kernels/op_family.h"
#include "kernels/ops/special/incomplete_gamma.h"
#include "kernels/ops/special/special_function.h"
#include "kernels/ops/special/zeta.h"

namespace opcompat::kernels {
namespace {

Wide LogOfGamma(Wide x) { return Eigen::numext::lgamma(static_cast<double>(x)); }

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Beyond this, Boost's series take too many steps.
constexpr Real kMaxGammaShape = 1e7;
// A kernel may add one term of Zeta for each negative base, which takes too long beyond this.
constexpr Real kMostNegativeBase = -1000;

bool IsGammaPole(Real x) { return x <= 0 && x == std::floor(x); }

// A pole at which kernels usually give a positive infinity.
Element RisingPole() { return Either(Exactly(kInfinity), InfinityOrNan()); }

Real LogGammaOf(Real x) {
  int sign = 0;
  return lgammal_r(x, &sign);
}

Element LogGammaResult(const Operands& in) {
  if (in.x.real() == -kInfinity) return RisingPole();
  return SpecialValue(in, [](Real x, Real) { return LogGammaOf(x); });
}

Real DigammaOf(Real x) {
  if (IsGammaPole(x)) return kNan;
  return std::isfinite(x) ? boost::math::digamma(x, QuietPolicy()) : x;
}

Element DigammaResult(const Operands& in) {
  if (IsGammaPole(in.x.real())) return InfinityOrNan();
  return SpecialValue(in, [](Real x, Real) { return DigammaOf(x); });
}

// The sum of (1 + k / q)^-s over k >= 0, for q > 0, by the Euler-Maclaurin formula.
Real ScaledZeta(Real s, Real q) {
  constexpr int kCorrections = 12;
  Real sum = 0, k = 0, term = 1;
  while (q + k < 20 + s) {
    sum += term;
    k += 1;
    term = std::exp(-s * std::log1p(k / q));
    if (term * (1 + (q + k) / (s - 1)) < sum * kRealEpsilon / 16) return sum;
  }
  const Real base = q + k;
  sum += term * (base / (s - 1) + 0.5L);
  Real factor = term * s / (2 * base);
  for (int n = 1; n <= kCorrections; ++n) {
    sum += boost::math::unchecked_bernoulli_b2n<Real>(n) * factor;
    factor *= (s + 2 * n - 1) * (s + 2 * n) / ((2.0L * n + 1) * (2.0L * n + 2) * base * base);
  }
  return sum;
}

// The sum of e^log_factor (q + k)^-s over k >= 0, for s > 1. With `adds_sizes`, the terms with a
// negative base count as positive.
Real PowerSeries(Real s, Real q, Real log_factor, bool adds_sizes) {
  if (std::isinf(q)) return 0;
  const auto term = [&](Real base) { return std::exp(log_factor - s * std::log(base)); };
  Real negatives = 0;
  for (; q < 0; q += 1) negatives += term(-q);
  const bool is_odd = !adds_sizes && std::fmod(s, 2) == 1;
  return term(q) * ScaledZeta(s, q) + (is_odd ? -negatives : negatives);
}

// `sign` times PowerSeries, with its poles, its domain and its bound.
Element PowerSeriesResult(const Operands& in, Real s, Real log_factor, Real sign) {
  const Real q = in.y.real();
  if (in.IsInteger() || in.is_complex) return Unspecified();
  if (IsGammaPole(q)) return std::fmod(s, 2) == 0 ? RisingPole() : InfinityOrNan();
  if (q < kMostNegativeBase) return Unspecified();
  if (std::isnan(q) || (q < 0 && s != std::floor(s))) return Exactly(kNan);
  const Real value = sign * PowerSeries(s, q, log_factor, false);
  const Real size = q > 0 ? std::abs(value) : PowerSeries(s, q, log_factor, true);
  // Terms of both signs overflow.
  if (q < 0 && size > in.format->max()) {
    return Either({std::isnan(value) ? 0 : value, Bound::kSpecialFunction, 64, size},
                  InfinityOrNan());
  }
  if (!std::isfinite(value) || size == 0) return {value, Bound::kSpecialFunction};
  // The condition number in q, and then that in s.
  const Real nearest = q > 0 ? q : std::abs(q - std::rint(q));
  const Real condition = s * (std::abs(q) / nearest + std::abs(std::log(nearest))) + 1 / (s - 1);
  const Real error = std::min(OperandError(*in.format) * condition, 0.5L) * size;
  return WithExtraError({value, Bound::kSpecialFunction}, error, *in.format);
}

Element ZetaResult(const Operands& in) {
  const Real s = in.x.real(), q = in.y.real();
  if (s == 1) return RisingPole();
  if (!(s > 1) || std::isnan(q)) return IsGammaPole(q) ? InfinityOrNan() : Exactly(kNan);
  if (!std::isinf(s) || q < kMostNegativeBase) return PowerSeriesResult(in, s, 0, 1);
  return q < 1 ? InfinityOrNan() : Exactly(q == 1 ? 1 : 0);
}

Element PolygammaResult(const Operands& in) {
  const Real n = in.x.real();
  if (n == 0) return DigammaResult({in.y, 0, in.dtype, in.format, in.is_complex});
  if (!(n > 0) || n != std::floor(n)) return Exactly(kNan);
  if (std::isinf(n)) return in.y.real() < kMostNegativeBase ? Unspecified() : InfinityOrNan();
  Element result = PowerSeriesResult(in, n + 1, LogGammaOf(n + 1), std::fmod(n, 2) == 1 ? 1 : -1);
  // The sign comes from the parity of n + 1, which the dtype cannot hold.
  const bool lacks_parity = result.IsSpecified() && n * in.format->epsilon() >= 2;
  return lacks_parity ? Either(result, {-result.value, Bound::kSpecialFunction}) : result;
}

// P(a, x), or with `is_upper` Q(a, x), for a > 0 and x >= 0.
Real GammaTail(Real a, Real x, bool is_upper) {
  if (x == 0 || std::isinf(a)) return is_upper ? 1 : 0;
  // Q underflows a double here.
  if (x > 2 * a + 1e4L) return is_upper ? 0 : 1;
  if (a <= 2 * kMaxGammaShape) {
    return is_upper ? boost::math::gamma_q(a, x, QuietPolicy())
                    : boost::math::gamma_p(a, x, QuietPolicy());
  }
  // Wilson and Hilferty: the cube root of x is nearly normal. The error is below 1 / a.
  const Real deviation = 3 * std::sqrt(a) * (std::expm1(std::log1p((x - a) / a) / 3) + 1 / (9 * a));
  return std::erfc((is_upper ? deviation : -deviation) / std::numbers::sqrt2_v<Real>) / 2;
}

// The result where a or x is outside the domain or at its corner, if it is. Kernels may give
// `at_origin` for x = 0 before they look at a, and take the limit for a = 0, which is `at_end`.
std::optional<Element> OutsideGammaDomain(Real a, Real x, Real at_origin, Real at_end) {
  const Element undefined = Exactly(kNan);
  if (std::isinf(a) && x == kInfinity)
    return Either(Either(undefined, Exactly(at_origin)), Exactly(at_end));
  if (a > 0 && x >= 0) return std::nullopt;
  if (x == 0) return Either(undefined, Exactly(at_origin));
  return a == 0 && x > 0 ? Either(undefined, Exactly(at_end)) : undefined;
}

template <bool kIsUpper>
Element GammaTailResult(const Operands& in) {
  const Real a = in.x.real();
  if (auto outside = OutsideGammaDomain(a, in.y.real(), kIsUpper ? 1 : 0, kIsUpper ? 0 : 1))
    return *outside;
  Element result =
      SpecialValue(in, [](Real shape, Real x) { return GammaTail(shape, x, kIsUpper); });
  if (a <= kMaxGammaShape || !result.IsSpecified()) return result;
  return WithExtraError(std::move(result), 1 / a, *in.format);
}

// Central differences of order 8, of the logarithm of the smaller tail. That is smooth even where
// the tail falls steeply.
Element GammaTailSlope(const Operands& in) {
  const Real a = in.x.real(), x = in.y.real();
  if (in.IsInteger() || in.is_complex) return Unspecified();
  // The slope has a finite limit at a = 0, which no kernel is known to give.
  if (auto outside = OutsideGammaDomain(a, x, 0, kNan)) return *outside;
  const Real steep_width = 50 * std::sqrt(a) + OperandError(*in.format) * a;
  if (a > kMaxGammaShape && std::abs(x - a) < steep_width) return Unspecified();
  const bool is_upper = GammaTail(a, x, false) > 0.5L;
  const Real tail = GammaTail(a, x, is_upper);
  // The slope is at most 1 / a times a modest multiple of the tail.
  if (a > kMaxGammaShape || tail < 1e-1000L) return {0, Bound::kSpecialFunction};
  const Real step = std::ldexp(1.0L, std::ilogb(std::min(a, std::sqrt(a))) - 8);
  Real sum = 0, distance = 0;
  for (const Real weight : {4.0L / 5, -1.0L / 5, 4.0L / 105, -1.0L / 280}) {
    distance += step;
    sum += weight *
           std::log(GammaTail(a + distance, x, is_upper) / GammaTail(a - distance, x, is_upper));
  }
  const Real slope = (is_upper ? -tail : tail) * sum / step;
  const Real condition = 1 + std::abs(a - x) + a * std::abs(std::log(x / a));
  const Real noise = 16 * kRealEpsilon * (1 - std::log(tail)) * tail / step;
  return WithExtraError({slope, Bound::kSpecialFunction},
                        noise + OperandError(*in.format) * condition * std::abs(slope), *in.format);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

using judge::Number;

// The tails change within a few square roots of x = a, where kernels also switch methods.
void IncompleteGammaCases(CaseSet& cases) {
  BinaryCases(cases);
  for (const judge::Real a : {0.01L, 1.0L, 12.5L, 300.0L, 3e4L, 1e9L}) {
    std::vector<Number> xs{a + 1};
    for (const judge::Real roots : {-8.0L, -1.0L, -0.05L, 0.0L, 0.5L, 3.0L, 12.0L}) {
      xs.emplace_back(a + roots * std::sqrt(a));
    }
    AddAllPairs(cases, {a}, xs);
  }
}

// Zeta and Polygamma have a pole at each whole q <= 0, and Zeta has one at the order 1.
void PowerSeriesCases(CaseSet& cases) {
  BinaryCases(cases);
  for (const judge::Real pole : {0, -1, -7})
    AddAllPairs(cases, {1, 2, 3}, ValuesAround(pole, cases.dtype()));
  AddAllPairs(cases, ValuesAround(1, cases.dtype()), {0.5L, 30});
  // The factorial in Polygamma overflows a float from the order 35 on, and a double from 171.
  AddAllPairs(cases, {10, 36, 180}, {-2.25L, 1, 9, 15, 70});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs GammaOps() {
  using Extended = Types<Wide>;
  return {
      SpecialUnary<LogOfGamma>("Lgamma", judge::LogGammaResult,
                               {0, 1, 2, -1, -2, -2.457024738220800623L, -30}),
      SpecialUnary<Digamma>("Digamma", judge::DigammaResult,
                            {0, 1.461632144968362341L, -0.504083008264455409L, -1, -2, -30}),
      Binary<Extended>("Polygamma", kSpecialDomain,
                       PerElement([](Wide n, Wide x) { return Polygamma(n, x); }))
          .CheckedBy(Judged(judge::PolygammaResult), inputs::PowerSeriesCases),
      Binary<Extended>("Zeta", kSpecialDomain,
                       PerElement([](Wide x, Wide q) { return HurwitzZeta(x, q); }))
          .CheckedBy(Judged(judge::ZetaResult), inputs::PowerSeriesCases),
      Binary<Extended>("Igamma", kSpecialDomain,
                       PerElement([](Wide a, Wide x) { return IncompleteGamma(a, x).lower; }))
          .CheckedBy(Judged(judge::GammaTailResult<false>), inputs::IncompleteGammaCases),
      Binary<Extended>("Igammac", kSpecialDomain,
                       PerElement([](Wide a, Wide x) { return IncompleteGamma(a, x).upper; }))
          .CheckedBy(Judged(judge::GammaTailResult<true>), inputs::IncompleteGammaCases),
      Binary<Extended>("IgammaGradA", kSpecialDomain,
                       PerElement([](Wide a, Wide x) { return LowerGammaSlope(a, x); }))
          .CheckedBy(ByLaw(judge::GammaTailSlope), inputs::IncompleteGammaCases),
  };
}

}  // namespace opcompat::kernels
