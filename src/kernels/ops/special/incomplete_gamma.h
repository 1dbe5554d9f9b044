#pragma once

namespace opcompat::kernels {

// The regularized functions P(a, x) and Q(a, x), which add up to 1.
struct GammaSplit {
  long double lower = 0;
  long double upper = 0;
};

// Each of the two results has the relative accuracy of a double, even if it is tiny. Eigen's
// versions are not used, since they are wrong for large arguments. Both results are NaN unless a >
// 0 and x >= 0.
GammaSplit IncompleteGamma(long double a, long double x);

// The derivative of P(a, x) with respect to a, in the same domain. For a > 1e7 its relative error
// is about 1 / a.
long double LowerGammaSlope(long double a, long double x);

}  // namespace opcompat::kernels
