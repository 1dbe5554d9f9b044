// Special functions that are defined as integrals. Only the exponential integral comes from a
// library; the others are implemented here.

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/expint.hpp>
#include <numbers>

#include "kernels/op_family.h"
#include "kernels/ops/special/special_function.h"

namespace opcompat::kernels {
namespace {

constexpr Wide kWidePi = std::numbers::pi_v<Wide>;
constexpr Wide kWideEpsilon = std::numeric_limits<Wide>::epsilon();

// TensorFlow defines it for positive numbers only.
Wide ExponentialIntegral(Wide x) {
  if (!(x >= 0)) return std::numeric_limits<Wide>::quiet_NaN();
  return std::isinf(x) ? x : std::expint(x);
}

// exp(-x^2) times the integral of exp(t^2) from 0 to x.
Wide DawsonIntegral(Wide x) {
  const Wide square = x * x;
  Wide sum = 1;
  Wide term = 1;
  if (square > 50) {
    for (int k = 1; term > kWideEpsilon; ++k) sum += term *= (2 * k - 1) / (2 * square);
    return sum / (2 * x);
  }
  for (int k = 1; term > sum * kWideEpsilon; ++k) {
    term *= square / k;
    sum += term / (2 * k + 1);
  }
  return x * sum * std::exp(-square);
}

// C(x) + i S(x): the integral of exp(i pi t^2 / 2) from 0 to x.
WideComplex FresnelIntegral(Wide x) {
  const Wide size = std::abs(x);
  const WideComplex limit(0.5L, 0.5L);
  if (!(size < 1e20L)) return std::isnan(x) ? WideComplex(x, x) : limit * std::copysign(1.0L, x);
  const Wide phase = kWidePi * x * x / 2;
  if (size < 2) {
    WideComplex sum = 1;
    WideComplex term = 1;
    for (int k = 1; k < 2 || std::norm(term) > std::norm(kWideEpsilon * phase); ++k) {
      term = WideComplex(-term.imag(), term.real()) * (phase / k);
      sum += term / (2.0L * k + 1);
    }
    return x * sum;
  }
  // The integral from |x| to infinity is a complex erfc, which has this continued fraction.
  WideComplex fraction = 0;
  for (int k = 4 + static_cast<int>(300 / phase); k > 0; --k) {
    const WideComplex denominator = WideComplex(4 * k + 1, -2 * phase) - fraction;
    fraction = std::conj(denominator) * (2.0L * k * (2 * k - 1) / std::norm(denominator));
  }
  const WideComplex turn = std::polar(size, kWidePi * std::fmod(x * x, 4.0L) / 2);
  return (limit - turn / (WideComplex(1, -2 * phase) - fraction)) * std::copysign(1.0L, x);
}

Wide FresnelCosine(Wide x) { return FresnelIntegral(x).real(); }
Wide FresnelSine(Wide x) { return FresnelIntegral(x).imag(); }

// The sum of z^k / k^2 over k >= 1, for |z| <= 1/2.
Wide Dilogarithm(Wide z) {
  Wide sum = z;
  Wide power = z;
  for (int k = 2; std::abs(power) > std::abs(sum) * kWideEpsilon; ++k) {
    power *= z;
    sum += power / (k * k);
  }
  return sum;
}

// The dilogarithm of 1 - x, by its reflection and inversion formulas.
Wide SpenceIntegral(Wide x) {
  if (!(x >= 0)) return std::numeric_limits<Wide>::quiet_NaN();
  if (x == 0) return kWidePi * kWidePi / 6;
  if (x < 0.5L) return SpenceIntegral(0) - std::log(x) * std::log1p(-x) - Dilogarithm(x);
  if (x <= 1.5L) return Dilogarithm(1 - x);
  const Wide logarithm = std::log(x);
  return -SpenceIntegral(1 / x) - logarithm * logarithm / 2;
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

constexpr Real kRealPi = std::numbers::pi_v<Real>;

// The integral of a smooth function from 0 to x, by Gaussian quadrature on panels of equal width.
class Antiderivative {
 public:
  Antiderivative(Real (*integrand)(Real), Real width, Real end)
      : integrand_(integrand), width_(width) {
    while (Start(totals_.size()) <= end) {
      totals_.push_back(totals_.back() +
                        Integral(Start(totals_.size() - 1), Start(totals_.size())));
    }
  }

  // For x from 0 to `end`.
  Real operator()(Real x) const {
    const auto panel = static_cast<std::size_t>(x / width_);
    return totals_.at(panel) + (x == Start(panel) ? 0 : Integral(Start(panel), x));
  }

 private:
  Real Start(std::size_t panel) const { return width_ * static_cast<Real>(panel); }
  Real Integral(Real from, Real to) const {
    return boost::math::quadrature::gauss<Real, 10>::integrate(integrand_, from, to);
  }

  Real (*integrand_)(Real);
  Real width_;
  // The integral up to the start of each panel.
  std::vector<Real> totals_{0};
};

Real ExpintOf(Real x) {
  if (std::isinf(x)) return std::max(x, 0.0L);
  return x == 0 ? -kInfinity : boost::math::expint(x, QuietPolicy());
}

// The function has real values for negative numbers too, which TensorFlow's docs leave out.
Element ExpintResult(const Operands& in) {
  static const Formula kFormula = OrNanAtInfinity(SpecialFunction(ExpintOf));
  return in.x.real() < 0 ? Either(Exactly(kNan), kFormula(in)) : kFormula(in);
}

// McCabe's continued fraction.
Real DawsonOf(Real x) {
  if (std::isinf(x)) return 1 / x;
  const Real square = x * x;
  Real fraction = 0;
  for (int k = square < 1e-3L || square > 1e3L ? 8 : 100; k > 0; --k) {
    fraction = 4 * k * square / (2 * k + 1 + 2 * square - fraction);
  }
  return x / (1 + 2 * square - fraction);
}

template <bool kIsSine>
Real FresnelWave(Real t) {
  return kIsSine ? std::sin(kRealPi * t * t / 2) : std::cos(kRealPi * t * t / 2);
}

template <bool kIsSine>
Real FresnelOf(Real x) {
  constexpr Real kAsymptoticStart = 6;
  static const Antiderivative kIntegral(FresnelWave<kIsSine>, 0.125L, kAsymptoticStart);
  if (std::signbit(x)) return -FresnelOf<kIsSine>(-x);
  if (x <= kAsymptoticStart) return kIntegral(x);
  if (!(x < 1 / kRealEpsilon)) return std::isnan(x) ? x : 0.5L;
  // Integrating by parts again and again gives the integral from x to infinity.
  Number term(0, 1 / (kRealPi * x)), rest = 0;
  for (int odd = 1; std::norm(term) > std::norm(kRealEpsilon / 16); odd += 2) {
    rest += term;
    term *= Number(0, -odd / (kRealPi * x * x));
  }
  rest *= Number(FresnelWave<false>(x), FresnelWave<true>(x));
  return 0.5L - (kIsSine ? rest.imag() : rest.real());
}

template <bool kIsSine>
Element FresnelResult(const Operands& in) {
  const Real x = in.x.real(), slope = kIsSine ? std::min(1.0L, 2 * x * x) : 1;
  return OscillatingValue(in, FresnelOf<kIsSine>(x), slope, 1 / std::abs(x));
}

// With t = exp(-u), the integral of log(t) / (1 - t) from 1 to x becomes that of f(u) = u / (exp(u)
// - 1). Only u >= 0 is integrated numerically, since f(-u) = f(u) + u.
Real SpenceOf(Real x) {
  constexpr Real kNegligibleStart = 52;
  static const Antiderivative kIntegral([](Real u) { return u / std::expm1(u); }, 2,
                                        kNegligibleStart);
  if (x < 0) return kNan;
  const Real u = std::abs(std::log(x)), integral = kIntegral(std::min(u, kNegligibleStart));
  return x <= 1 ? integral : -integral - u * u / 2;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {

OpSpecs IntegralOps() {
  using judge::SpecialFunction;
  // Each op is tested around the listed points: the edges of its domain, its roots, and the points
  // at which implementations usually switch from one approximation to another.
  return {
      SpecialUnary<ExponentialIntegral>("Expint", judge::ExpintResult,
                                        {0, 0.372507410781366634L, 2, 4, 8, 16, 32, 64}),
      SpecialUnary<DawsonIntegral>("Dawsn", SpecialFunction(judge::DawsonOf),
                                   {0, 3.25L, -6.25L, 1e9L}),
      SpecialUnary<FresnelCosine>("FresnelCos", judge::FresnelResult<false>,
                                  {0, 1.6L, -2, 6, 4e4L}),
      SpecialUnary<FresnelSine>("FresnelSin", judge::FresnelResult<true>, {0, 1.6L, -2, 6, 4e4L}),
      SpecialUnary<SpenceIntegral>("Spence",
                                   judge::OrNanAtInfinity(SpecialFunction(judge::SpenceOf)),
                                   {0, 0.5L, 1, 1.5L, 2}),
  };
}

}  // namespace opcompat::kernels
