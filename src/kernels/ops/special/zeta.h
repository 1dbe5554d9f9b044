#pragma once

// Sums of powers, accurate to a double. Eigen's lose their digits near a root and for large or
// negative arguments. At a pole these give what Eigen gives: infinity if both sides agree, else
// NaN.
namespace opcompat::kernels {

// The sum of (q + k)^-x over k = 0, 1, 2...
long double HurwitzZeta(long double x, long double q);

long double Digamma(long double x);
long double Polygamma(long double n, long double x);

// log Gamma(a) less Stirling's formula, (a - 1/2) log a - a + log(2 pi) / 2, for a >= 20.
long double StirlingRemainder(long double a);

}  // namespace opcompat::kernels
