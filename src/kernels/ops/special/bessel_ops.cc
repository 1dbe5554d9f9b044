// Bessel functions of the orders 0 and 1. A final "e" means that the exponential growth or decay is
// divided out.

#include <boost/math/special_functions/bessel.hpp>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

#include "kernels/op_family.h"
#include "kernels/ops/special/special_function.h"

namespace opcompat::kernels {
namespace {

constexpr Wide kNotReal = std::numeric_limits<Wide>::quiet_NaN();
// Below this, the first term of a series is exact to rounding, and Eigen's steps may underflow.
constexpr Wide kTinyArgument = 1e-100L;

template <int kOrder>
Wide ScaledBesselI(Wide x) {
  const auto narrow = static_cast<double>(x);
  return kOrder == 0 ? Eigen::numext::bessel_i0e(narrow) : Eigen::numext::bessel_i1e(narrow);
}

// Eigen's unscaled function takes the exponential in double, which overflows before the result
// does.
template <int kOrder>
Wide BesselI(Wide x) {
  if (std::isinf(x)) return kOrder == 0 ? std::abs(x) : x;
  return ScaledBesselI<kOrder>(x) * std::exp(std::abs(x));
}

template <int kOrder>
Wide ScaledBesselK(Wide x) {
  if (x < 0) return kNotReal;
  if (kOrder == 1 && x < kTinyArgument) return 1 / std::abs(x);
  const auto narrow = static_cast<double>(x);
  return kOrder == 0 ? Eigen::numext::bessel_k0e(narrow) : Eigen::numext::bessel_k1e(narrow);
}

template <int kOrder>
Wide BesselK(Wide x) {
  return ScaledBesselK<kOrder>(x) * std::exp(-x);
}

template <int kOrder>
Wide BesselJ(Wide x) {
  if (kOrder == 1 && std::abs(x) < kTinyArgument) return x / 2;
  if (std::isinf(x)) return 0;
  const auto narrow = static_cast<double>(x);
  return kOrder == 0 ? Eigen::numext::bessel_j0(narrow) : Eigen::numext::bessel_j1(narrow);
}

template <int kOrder>
Wide BesselY(Wide x) {
  if (x < 0) return kNotReal;
  if (std::isinf(x)) return 0;
  const auto narrow = static_cast<double>(x);
  return kOrder == 0 ? Eigen::numext::bessel_y0(narrow) : Eigen::numext::bessel_y1(narrow);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// From here on, Hankel's series is exact to rounding. Unlike Boost's functions, it cannot overflow.
constexpr Real kHankelStart = 50;

// The series of K for x > 0, and that of I for x < 0, which both start with 1.
Real HankelSeries(int order, Real x) {
  Real sum = 1, term = 1;
  for (int k = 1; std::abs(term) > kRealEpsilon; ++k) {
    term *= (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * x * k);
    sum += term;
  }
  return sum;
}

template <int kOrder, bool kIsScaled>
Real FirstKindModified(Real x) {
  const Real size = std::abs(x), sign = kOrder == 1 ? std::copysign(1.0L, x) : 1;
  if (size < kHankelStart) {
    return sign * boost::math::cyl_bessel_i(kOrder, size, QuietPolicy()) *
           (kIsScaled ? std::exp(-size) : 1);
  }
  if (!kIsScaled && std::isinf(x)) return sign * kInfinity;
  const Real scaled =
      sign * HankelSeries(kOrder, -size) / std::sqrt(2 * std::numbers::pi_v<Real> * size);
  return kIsScaled ? scaled : scaled * std::exp(size);
}

template <int kOrder, bool kIsScaled>
Real SecondKindModified(Real x) {
  if (x < 0) return kNan;
  if (x == 0) return kInfinity;
  if (x < kHankelStart)
    return boost::math::cyl_bessel_k(kOrder, x, QuietPolicy()) * (kIsScaled ? std::exp(x) : 1);
  const Real scaled = HankelSeries(kOrder, x) * std::sqrt(std::numbers::pi_v<Real> / (2 * x));
  return kIsScaled ? scaled : scaled * std::exp(-x);
}

// J and Y, as the C library computes them in long double. They swing within about 1 / sqrt(x) of
// zero.
Formula CylinderWave(Real (*function)(Real)) {
  return OrNanAtInfinity([=](const Operands& in) {
    const Real x = in.x.real(), amplitude = 1 / std::sqrt(std::max(1.0L, std::abs(x)));
    return OscillatingValue(in, function(x), amplitude, 2 * amplitude);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {

OpSpecs BesselOps() {
  using judge::CylinderWave, judge::FirstKindModified, judge::SecondKindModified;
  using judge::OrNanAtInfinity, judge::SpecialFunction;
  // Approximations are usually joined at 2, 5 or 8.
  const std::vector<judge::Number> joins{0, 2, 5, 8};
  const auto with_roots = [&](judge::Real first, judge::Real later) {
    std::vector<judge::Number> points = joins;
    points.insert(points.end(), {first, later});
    return points;
  };
  return {
      SpecialUnary<BesselI<0>>(
          "BesselI0", OrNanAtInfinity(SpecialFunction(FirstKindModified<0, false>)), joins),
      SpecialUnary<BesselI<1>>(
          "BesselI1", OrNanAtInfinity(SpecialFunction(FirstKindModified<1, false>)), joins),
      SpecialUnary<ScaledBesselI<0>>("BesselI0e", SpecialFunction(FirstKindModified<0, true>),
                                     joins),
      SpecialUnary<ScaledBesselI<1>>("BesselI1e", SpecialFunction(FirstKindModified<1, true>),
                                     joins),
      SpecialUnary<BesselK<0>>("BesselK0", SpecialFunction(SecondKindModified<0, false>), joins),
      SpecialUnary<BesselK<1>>("BesselK1", SpecialFunction(SecondKindModified<1, false>), joins),
      SpecialUnary<ScaledBesselK<0>>("BesselK0e", SpecialFunction(SecondKindModified<0, true>),
                                     joins),
      SpecialUnary<ScaledBesselK<1>>("BesselK1e", SpecialFunction(SecondKindModified<1, true>),
                                     joins),
      SpecialUnary<BesselJ<0>>("BesselJ0", CylinderWave(j0l),
                               with_roots(2.404825557695773L, 30.634606468431975L)),
      SpecialUnary<BesselJ<1>>("BesselJ1", CylinderWave(j1l),
                               with_roots(3.831705970207512L, 32.189679910974405L)),
      SpecialUnary<BesselY<0>>("BesselY0", CylinderWave(y0l),
                               with_roots(0.893576966279167L, 29.064030252728398L)),
      SpecialUnary<BesselY<1>>("BesselY1", CylinderWave(y1l),
                               with_roots(2.197141326031017L, 30.618286491641115L)),
  };
}

}  // namespace opcompat::kernels
