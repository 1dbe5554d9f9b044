#pragma once

#include <cmath>
#include <complex>

#include "kernels/core/arrays.h"
#include "kernels/judge/array.h"

// What the ops that take a complex logarithm or root have in common.
namespace opcompat::kernels {

inline double LogOfOnePlus(double x) { return Eigen::numext::log1p(x); }

inline WideComplex LogOfOnePlus(WideComplex z) {
  const Wide x = z.real();
  const Wide y = z.imag();
  if (!(std::abs(z) < 0.5L)) return std::log(WideComplex(1 + x, y));
  return {std::log1p(x * (2 + x) + y * y) / 2, std::atan2(y, 1 + x)};
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

inline Number ComplexLog1p(Number z) {
  const Number sum(1 + z.real(), z.imag());
  if (std::abs(z) > 0.5L) return std::log(sum);
  return {std::log1p(2 * z.real() + std::norm(z)) / 2, std::arg(sum)};
}

// The element that `result_at` gives for `z`. Branch cuts lie on the axes, where the sign of a zero
// picks a side, and a kernel may take either.
template <typename Function>
Element OnEitherSideOfCut(Number z, const Function& result_at) {
  Element result = result_at(z);
  if (z.real() != 0 && z.imag() != 0) return result;
  Element across = result_at(z.imag() == 0 ? std::conj(z) : -std::conj(z));
  if (!result.IsSpecified() || across.value == result.value) return result;
  return Either(std::move(result), std::move(across));
}

}  // namespace opcompat::judge
