#include "kernels/ops/special/incomplete_gamma.h"

#include <cmath>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <numbers>

#include "kernels/ops/special/zeta.h"

namespace opcompat::kernels {
namespace {

using Number = long double;

constexpr Number kRoundoff = std::numeric_limits<Number>::epsilon();
constexpr Number kFullTurn = 2 * std::numbers::pi_v<Number>;

GammaSplit FromLower(Number lower) { return {lower, 1 - lower}; }
GammaSplit FromUpper(Number upper) { return {1 - upper, upper}; }

// The coefficients start with the constant one.
Number Polynomial(Number x, std::initializer_list<Number> coefficients) {
  Number sum = 0;
  for (auto next = std::rbegin(coefficients); next != std::rend(coefficients); ++next) {
    sum = sum * x + *next;
  }
  return sum;
}

// r - 1 - log r for r = x / a, without cancellation near 1.
Number Deviance(Number a, Number x) {
  const Number excess = (x - a) / a;
  if (std::abs(excess) > 0.25L) return excess - std::log(x / a);
  Number sum = 0;
  for (int order = 36; order >= 2; --order) sum = Number{1} / order - excess * sum;
  return excess * excess * sum;
}

// x^a e^-x / Gamma(a + 1).
Number LeadingTerm(Number a, Number x) {
  if (a < 20) return std::exp(a * std::log(x) - x) / std::tgamma(a + 1);
  return std::exp(-a * Deviance(a, x) - StirlingRemainder(a)) / std::sqrt(kFullTurn * a);
}

// For x < a + 1.
Number LowerBySeries(Number a, Number x) {
  Number sum = 1;
  Number term = 1;
  for (int k = 1; term > sum * kRoundoff / 1024; ++k) {
    term *= x / (a + k);
    sum += term;
  }
  return sum * LeadingTerm(a, x);
}

// Legendre's continued fraction by Lentz's method, for x >= a + 1.
Number UpperByFraction(Number a, Number x) {
  Number denominator = x - a + 1;
  Number forward = std::numeric_limits<Number>::infinity();
  Number backward = 1 / denominator;
  Number fraction = backward;
  for (int k = 1;; ++k) {
    const Number numerator = k * (a - k);
    denominator += 2;
    backward = 1 / (denominator + numerator * backward);
    forward = denominator + numerator / forward;
    fraction *= forward * backward;
    if (!(std::abs(forward * backward - 1) > 4 * kRoundoff)) break;
  }
  return fraction * a * LeadingTerm(a, x);
}

// For a < 0.01 and x < a + 1, where 1 - P would keep too few digits.
Number UpperForSmallShape(Number a, Number x) {
  Number zeta_terms = 0;
  for (int order = 11; order >= 2; --order) {
    zeta_terms = a * (HurwitzZeta(order, 1) / order - zeta_terms);
  }
  const Number log_gamma = a * (zeta_terms - std::numbers::egamma_v<Number>);  // of a + 1
  const Number log_leading = a * std::log(x) - log_gamma;
  Number sum = 0;
  Number term = 1;
  for (int k = 1; k < 25; ++k) {
    term *= -x / k;
    sum += term / (a + k);
  }
  return -std::expm1(log_leading) - a * std::exp(log_leading) * sum;
}

// Temme's uniform expansion, for a > 1e6, where the others take thousands of steps.
GammaSplit SplitForLargeShape(Number a, Number x) {
  const Number deviance = Deviance(a, x);
  const Number eta = std::copysign(std::sqrt(2 * deviance), x - a);
  // Beyond this the smaller part underflows a double.
  if (std::abs(eta) > 0.05L) return FromLower(eta < 0 ? 0 : 1);
  const Number series =
      Polynomial(1 / a, {Polynomial(eta, {-1.0L / 3, 1.0L / 12, -2.0L / 135, 1.0L / 864,
                                          1.0L / 2835, -139.0L / 777600, 1.0L / 25515}),
                         Polynomial(eta, {-1.0L / 540, -1.0L / 288, 1.0L / 378, -77.0L / 77760}),
                         Polynomial(eta, {25.0L / 6048, -139.0L / 51840})});
  const Number correction = std::exp(-a * deviance) / std::sqrt(kFullTurn * a) * series;
  const Number normal_tail = std::erfc(std::sqrt(a * deviance)) / 2;
  return eta < 0 ? FromLower(normal_tail - correction) : FromUpper(normal_tail + correction);
}

// The series of LowerBySeries, differentiated term by term.
Number LowerSlopeBySeries(Number a, Number x) {
  Number log_slope = std::log(x) - Digamma(a + 1);
  Number sum = log_slope;
  Number term = 1;
  for (int k = 1; term > kRoundoff / 1024; ++k) {
    term *= x / (a + k);
    log_slope -= 1 / (a + k);
    sum += term * log_slope;
  }
  return sum * LeadingTerm(a, x);
}

// The derivative of log Q: that of the logarithm of each factor in UpperByFraction, added up.
Number UpperLogSlopeByFraction(Number a, Number x) {
  Number denominator = x - a + 1;
  Number forward = std::numeric_limits<Number>::infinity();
  Number backward = 1 / denominator;
  Number forward_slope = 0;
  Number backward_slope = backward;
  Number slope = std::log(x) - Digamma(a) + backward_slope;
  for (int k = 1;; ++k) {
    const Number numerator = k * (a - k);
    denominator += 2;
    const Number next_backward = 1 / (denominator + numerator * backward);
    const Number next_forward = denominator + numerator / forward;
    backward_slope = next_backward * (1 - backward * (k + numerator * backward_slope));
    forward_slope = ((k - numerator * forward_slope) / forward - 1) / next_forward;
    backward = next_backward;
    forward = next_forward;
    slope += forward_slope + backward_slope;
    if (!(std::abs(forward_slope + backward_slope) > 16 * kRoundoff * slope)) return slope;
  }
}

}  // namespace

Number LowerGammaSlope(Number a, Number x) {
  if (!(a > 0 && x >= 0) || (std::isinf(a) && std::isinf(x))) {
    return std::numeric_limits<Number>::quiet_NaN();
  }
  if (x == 0 || std::isinf(a) || std::isinf(x)) return 0;
  // The first term of Temme's expansion, differentiated.
  if (a > 1e7L) return -LeadingTerm(a, x) * (x == a ? 1 : a * std::log(x / a) / (x - a));
  if (x < a + 1) return LowerSlopeBySeries(a, x);
  return -UpperByFraction(a, x) * UpperLogSlopeByFraction(a, x);
}

GammaSplit IncompleteGamma(Number a, Number x) {
  if (!(a > 0 && x >= 0) || (std::isinf(a) && std::isinf(x))) {
    return FromLower(std::numeric_limits<Number>::quiet_NaN());
  }
  if (x == 0 || std::isinf(a)) return FromLower(0);
  if (std::isinf(x)) return FromUpper(0);
  if (a > 1e6L) return SplitForLargeShape(a, x);
  if (x >= a + 1) return FromUpper(UpperByFraction(a, x));
  const Number lower = LowerBySeries(a, x);
  return {lower, a < 0.01L ? UpperForSmallShape(a, x) : 1 - lower};
}

}  // namespace opcompat::kernels
