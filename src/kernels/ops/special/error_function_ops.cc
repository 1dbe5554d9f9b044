// The error function and its inverses.

#include <boost/math/special_functions/erf.hpp>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

#include "kernels/op_family.h"
#include "kernels/ops/special/special_function.h"

namespace opcompat::kernels {
namespace {

// Eigen 5's version of this function gives NaN at the infinities.
Wide ErrorFunction(Wide x) { return std::erf(static_cast<double>(x)); }

Wide ErrorComplement(Wide x) { return Eigen::numext::erfc(static_cast<double>(x)); }

Wide NormalQuantile(Wide p) {
  if (!(p >= 0 && p <= 1)) return std::numeric_limits<Wide>::quiet_NaN();
  return Eigen::numext::ndtri(static_cast<double>(p));
}

Wide InverseErrorFunction(Wide x) {
  const Wide size = std::abs(x);
  Wide root = -NormalQuantile((1 - size) / 2) / std::numbers::sqrt2_v<Wide>;
  // Rounding 1 - x loses the low digits of a small x. One step of Newton's method restores them.
  if (size < 0.5L)
    root -=
        (std::erf(root) - size) * std::exp(root * root) / (2 * std::numbers::inv_sqrtpi_v<Wide>);
  return std::copysign(root, x);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Real ErfinvOf(Real x) { return boost::math::erf_inv(x, QuietPolicy()); }

Real NdtriOf(Real p) {
  return std::numbers::sqrt2_v<Real> * (0 - boost::math::erfc_inv(2 * p, QuietPolicy()));
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {

OpSpecs ErrorFunctionOps() {
  using judge::Real, judge::SpecialFunction;
  return {
      // Erf rounds to 1 near 4 in float and 6 in double. Erfc underflows near 9 and 26.5.
      SpecialUnary<ErrorFunction>("Erf", SpecialFunction([](Real x) { return std::erf(x); }),
                                  {0, 4, -6}),
      SpecialUnary<ErrorComplement>("Erfc", SpecialFunction([](Real x) { return std::erfc(x); }),
                                    {0, 9, 26.5L}),
      SpecialUnary<InverseErrorFunction>("Erfinv", SpecialFunction(judge::ErfinvOf), {-1, 0, 1}),
      SpecialUnary<NormalQuantile>("Ndtri", SpecialFunction(judge::NdtriOf), {0, 0.5L, 1}),
  };
}

}  // namespace opcompat::kernels
