#include "kernels/ops/special/zeta.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace opcompat::kernels {
namespace {

using Real = long double;

constexpr Real kUndefined = std::numeric_limits<Real>::quiet_NaN();
constexpr Real kPole = std::numeric_limits<Real>::infinity();
constexpr Real kHalfTurn = std::numbers::pi_v<Real>;

// B2, B4, B6...
constexpr std::array<Real, 10> kBernoulli{
    1.0L / 6,       -1.0L / 30, 1.0L / 42,      -1.0L / 30,     5.0L / 66,
    -691.0L / 2730, 7.0L / 6,   -3617.0L / 510, 43867.0L / 798, -174611.0L / 330};

// From here on, the asymptotic series in those numbers are exact to rounding.
constexpr Real kAsymptotic = 20;

bool IsWhole(Real x) { return x == std::floor(x); }
bool IsEven(Real x) { return std::fmod(x, 2) == 0; }

// The sum of ((q + k) / scale)^-x for q > 0 and x > 1, by the Euler-Maclaurin formula.
Real PositivePowerSum(Real x, Real q, Real scale) {
  if (std::isinf(q)) return 0;
  Real sum = 0;
  Real base = q;
  for (int k = 1; base < kAsymptotic + x; ++k) {
    const Real term = std::pow(base / scale, -x);
    sum += term;
    // About a hundred terms are enough, unless q is so large that adding k does not change it.
    if (term <= sum * 1e-22L || k == 256) return sum;
    base = q + k;
  }
  Real tail = base / (x - 1) + 0.5L;
  Real factor = x / (2 * base);
  Real order = 2;
  for (const Real bernoulli : kBernoulli) {
    tail += bernoulli * factor;
    factor *= (x + order - 1) / base * (x + order) / base / ((order + 1) * (order + 2));
    order += 2;
  }
  return sum + std::pow(base / scale, -x) * tail;
}

// The same for any q. The terms with a negative base are the difference of two positive sums.
Real PowerSum(Real x, Real q, Real scale) {
  if (q > 0) return PositivePowerSum(x, q, scale);
  if (IsWhole(q) && IsEven(x)) return kPole;
  if (IsWhole(q) || !IsWhole(x) || std::isinf(x)) return kUndefined;
  const Real above = q - std::floor(q);
  const Real below = std::ceil(q) - q;
  const Real sign = IsEven(x) ? 1 : -1;
  const Real both_ways = sign < 0 && above == below ? 0
                                                    : PositivePowerSum(x, above, scale) +
                                                          sign * PositivePowerSum(x, below, scale);
  return std::isinf(both_ways) ? both_ways : both_ways - sign * PositivePowerSum(x, 1 - q, scale);
}

// The one positive root of digamma is kRoot + kRootRest.
constexpr Real kRoot = 0x1.762d86356be3fp+0;
constexpr Real kRootRest = 9.549995429965697715184e-17L;

// Taylor's series, which keeps its relative accuracy where the other terms cancel.
Real DigammaNearRoot(Real distance) {
  Real sum = 0;
  for (int order = 7; order >= 1; --order) {
    sum = distance * (PositivePowerSum(order + 1, kRoot + kRootRest, 1) - sum);
  }
  return sum;
}

Real PositiveDigamma(Real x) {
  if (const Real distance = x - kRoot - kRootRest; std::abs(distance) < 1e-3L) {
    return DigammaNearRoot(distance);
  }
  Real sum = 0;
  for (; x < kAsymptotic; x += 1) sum -= 1 / x;
  Real power = 1;
  Real order = 2;
  for (const Real bernoulli : kBernoulli) {
    power /= x * x;
    sum -= bernoulli * power / order;
    order += 2;
  }
  return sum + std::log(x) - 1 / (2 * x);
}

}  // namespace

Real HurwitzZeta(Real x, Real q) {
  if (std::isnan(x) || std::isnan(q) || x < 1) return kUndefined;
  return x == 1 ? kPole : PowerSum(x, q, 1);
}

Real Digamma(Real x) {
  if (x > 0) return PositiveDigamma(x);
  if (std::isnan(x) || IsWhole(x)) return kUndefined;
  return PositiveDigamma(1 - x) - kHalfTurn / std::tan(kHalfTurn * (x - std::round(x)));
}

Real Polygamma(Real n, Real x) {
  if (!std::isfinite(n) || n < 0 || !IsWhole(n) || std::isnan(x)) return kUndefined;
  if (n == 0) return Digamma(x);
  const Real sign = IsEven(n) ? -1 : 1;
  const Real power = n + 1;
  if (n < 1000) return sign * std::tgamma(power) * PowerSum(power, x, 1);
  // n! would overflow, so its root goes into each term.
  const Real rest = std::log(2 * kHalfTurn / power) / 2 + StirlingRemainder(power);
  return sign * PowerSum(power, x, power * std::exp(rest / power - 1));
}

Real StirlingRemainder(Real a) {
  Real sum = 0;
  Real power = 1 / a;
  Real order = 2;
  for (const Real bernoulli : kBernoulli) {
    sum += bernoulli * power / (order * (order - 1));
    power /= a * a;
    order += 2;
  }
  return sum;
}

}  // namespace opcompat::kernels
