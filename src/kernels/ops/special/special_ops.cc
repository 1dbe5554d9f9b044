#include <boost/math/special_functions/bernoulli.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

#include "kernels/core/elementwise.h"
#include "kernels/op_family.h"
#include "kernels/ops/special/incomplete_gamma.h"
#include "kernels/ops/special/zeta.h"

namespace opcompat::kernels {}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

namespace policies = boost::math::policies;
using Quiet = policies::policy<policies::domain_error<policies::ignore_error>,
                               policies::pole_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>>;

// Beyond these, the series below and Boost's lose the precision that a judge needs.
constexpr Real kMaxGammaArgument = 1e7;

constexpr Real kMaxZetaOrder = 64;

bool IsGammaPole(Real x) { return x <= 0 && x == std::floor(x); }

// The sum of (q + k)^-s over k >= 0, by the Euler-Maclaurin formula.
Real HurwitzZeta(Real s, Real q) {
  constexpr int kCorrections = 12;
  Real sum = 0;
  for (; q < 20 + s; q += 1) sum += std::pow(q, -s);
  const Real power = std::pow(q, -s);
  sum += power * (q / (s - 1) + 0.5L);
  Real factor = power * s / (2 * q);
  for (int k = 1; k <= kCorrections; ++k) {
    sum += boost::math::unchecked_bernoulli_b2n<Real>(k) * factor;
    factor *= (s + 2 * k - 1) * (s + 2 * k) / ((2.0L * k + 1) * (2.0L * k + 2) * q * q);
  }
  return sum;
}

Real DigammaOf(Real x, Real /*unused*/) {
  return std::isfinite(x) ? boost::math::digamma(x, Quiet()) : x;
}

// The order is rounded so that conditioning leaves it alone.
Real PolygammaOf(Real order, Real x) {
  const Real n = std::rint(order);
  if (n == 0) return DigammaOf(x, 0);
  return (std::fmod(n, 2) == 1 ? 1 : -1) * std::tgamma(n + 1) * HurwitzZeta(n + 1, x);
}

Real LogGammaOf(Real x, Real /*unused*/) {
  int sign = 0;
  return lgammal_r(x, &sign);
}

bool IsInGammaDomain(Real a, Real x) {
  return a > 0 && a <= kMaxGammaArgument && x >= 0 && x <= kMaxGammaArgument;
}

bool IsAnywhere(Real /*x*/, Real /*y*/) { return true; }

// Outside `is_in_domain`, kernels give NaN, an infinity or a limit, as they see fit.
Definition Special(Real (*function)(Real, Real), bool (*is_in_domain)(Real, Real)) {
  return Elementwise([=](const Operands& in) {
    if (in.IsInteger() || in.is_complex || !is_in_domain(in.x.real(), in.y.real()))
      return Unspecified();
    Element result =
        WithConditioning({function(in.x.real(), in.y.real()), Bound::kSpecialFunction}, in,
                         [=](Number x, Number y) { return function(x.real(), y.real()); });
    // A series in so small an operand has subnormal terms. Half is computed in float.
    const Real epsilon = in.format->epsilon();
    if (in.dtype != pb::DT_HALF && (in.format->IsSubnormal(in.x.real() * epsilon) ||
                                    in.format->IsSubnormal(in.y.real() * epsilon))) {
      result.tolerated = ToleratedDeviation::kSubnormal;
    }
    return result;
  });
}

Definition ErfDefinition() {
  return Special([](Real x, Real) { return std::erf(x); }, IsAnywhere);
}

Definition ErfcDefinition() {
  return Special([](Real x, Real) { return std::erfc(x); }, IsAnywhere);
}

Definition LgammaDefinition() {
  return Special(LogGammaOf, [](Real x, Real) { return x != -kInfinity; });
}

Definition DigammaDefinition() {
  return Special(DigammaOf, [](Real x, Real) { return !IsGammaPole(x); });
}

Definition IgammaDefinition() {
  return Special([](Real a, Real x) { return boost::math::gamma_p(a, x, Quiet()); },
                 IsInGammaDomain);
}

Definition IgammacDefinition() {
  return Special([](Real a, Real x) { return boost::math::gamma_q(a, x, Quiet()); },
                 IsInGammaDomain);
}

Definition PolygammaDefinition() {
  return Special(PolygammaOf, [](Real n, Real x) {
    return n >= 0 && n < kMaxZetaOrder && n == std::floor(n) && x > 0 && std::isfinite(x);
  });
}

Definition ZetaDefinition() {
  return Special(HurwitzZeta, [](Real s, Real q) {
    return s > 1 && s <= kMaxZetaOrder && q > 0 && std::isfinite(q);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {

OpSpecs SpecialOps() {
  // These functions extend to complex numbers, but neither Eigen nor TensorFlow computes that.
  constexpr Domain kDomain{kFloats, kFloat8s | kComplexes, kFloatOrComplex.description};
  using Double = Types<double>;
  using Extended = Types<Wide>;
  return {
      // Eigen 5's gives NaN at the infinities.
      Unary<Double>("Erf", kDomain, PerElement([](double x) { return std::erf(x); }))
          .CheckedBy(Judged(judge::ErfDefinition())),
      Unary<Double>("Erfc", kDomain, [](const auto& x) { return x.erfc(); })
          .CheckedBy(Judged(judge::ErfcDefinition())),
      Unary<Double>("Lgamma", kDomain, [](const auto& x) { return x.lgamma(); })
          .CheckedBy(Judged(judge::LgammaDefinition())),
      Unary<Extended>("Digamma", kDomain, PerElement([](Wide x) { return Digamma(x); }))
          .CheckedBy(Judged(judge::DigammaDefinition())),
      Binary<Extended>("Polygamma", kDomain,
                       PerElement([](Wide n, Wide x) { return Polygamma(n, x); }))
          .CheckedBy(Judged(judge::PolygammaDefinition())),
      Binary<Extended>("Zeta", kDomain,
                       PerElement([](Wide x, Wide q) { return HurwitzZeta(x, q); }))
          .CheckedBy(Judged(judge::ZetaDefinition())),
      Binary<Extended>("Igamma", kDomain,
                       PerElement([](Wide a, Wide x) { return IncompleteGamma(a, x).lower; }))
          .CheckedBy(Judged(judge::IgammaDefinition())),
      Binary<Extended>("Igammac", kDomain,
                       PerElement([](Wide a, Wide x) { return IncompleteGamma(a, x).upper; }))
          .CheckedBy(Judged(judge::IgammacDefinition())),
  };
}

}  // namespace opcompat::kernels
