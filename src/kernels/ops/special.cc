#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

#include "kernels/core/elementwise.h"
#include "kernels/ops/families.h"
#include "kernels/ops/incomplete_gamma.h"
#include "kernels/ops/zeta.h"

namespace opcompat::kernels {

OpSpecs SpecialOps() {
  // These functions extend to complex numbers, but neither Eigen nor TensorFlow computes that.
  constexpr Domain kDomain{kFloats, kFloat8s | kComplexes, kFloatOrComplex.description};
  using Double = Types<double>;
  using Extended = Types<Wide>;
  // clang-format off
  return {
      // Eigen 5's gives NaN at the infinities.
      Unary<Double>("Erf", kDomain, PerElement([](double x) { return std::erf(x); })),
      Unary<Double>("Erfc", kDomain, [](const auto& x) { return x.erfc(); }),
      Unary<Double>("Lgamma", kDomain, [](const auto& x) { return x.lgamma(); }),
      Unary<Extended>("Digamma", kDomain, PerElement([](Wide x) { return Digamma(x); })),
      Binary<Extended>("Polygamma", kDomain, PerElement([](Wide n, Wide x) { return Polygamma(n, x); })),
      Binary<Extended>("Zeta", kDomain, PerElement([](Wide x, Wide q) { return HurwitzZeta(x, q); })),
      Binary<Extended>("Igamma", kDomain, PerElement([](Wide a, Wide x) { return IncompleteGamma(a, x).lower; })),
      Binary<Extended>("Igammac", kDomain, PerElement([](Wide a, Wide x) { return IncompleteGamma(a, x).upper; })),
  };
  // clang-format on
}

}  // namespace opcompat::kernels
