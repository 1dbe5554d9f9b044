#pragma once

#include <cstdint>
#include <vector>

#include "kernels/judge/arithmetic.h"

// What a list of terms must reduce to, for the reductions, the scans and the segment ops.
namespace opcompat::judge {

// A Summation that still has a result if some order of its real terms overflows: the true sum, or
// the infinity or NaN that such an order gives. Half must be added in float, which cannot overflow.
class RunningTotal {
 public:
  explicit RunningTotal(pb::DataType dtype) : dtype_(dtype), summation_(dtype) {}

  void Add(Number term);

  Element Result() const;
  // The mean of no terms is NaN or 0.
  Element Mean() const;
  // For a floating-point dtype.
  Element DividedBy(Real divisor) const;

 private:
  Element OverflowingSum(Bound bound, Real divisor) const;

  pb::DataType dtype_;
  Summation summation_;
  std::int64_t count_ = 0;
  // The magnitudes of the finite terms of each sign, and the sum of all terms.
  Real positive_ = 0, negative_ = 0, sum_ = 0;
};

// A product whose factors may be multiplied in any order.
class RunningProduct {
 public:
  explicit RunningProduct(pb::DataType dtype) : dtype_(dtype), format_(FloatFormatOf(dtype)) {}

  void Add(Number factor);
  Element Result() const;

 private:
  pb::DataType dtype_;
  const FloatFormat* format_;
  Element product_ = Exactly(1);
  std::int64_t inexact_factors_ = 0;
  // The extremes that some order of the finite factors reaches.
  Real largest_ = 1, smallest_ = 1;
};

using FoldTerms = std::vector<Number>;
using Fold = Element (*)(const FoldTerms& terms, pb::DataType dtype);

RunningTotal TotalOfTerms(const FoldTerms& terms, pb::DataType dtype);

Element FoldSum(const FoldTerms& terms, pb::DataType dtype);
Element FoldMean(const FoldTerms& terms, pb::DataType dtype);
Element FoldProduct(const FoldTerms& terms, pb::DataType dtype);

// NaN may be passed on or left out. The maximum of no terms is -inf or the lowest finite value, and
// likewise for the minimum.
Element FoldMaximum(const FoldTerms& terms, pb::DataType dtype);
Element FoldMinimum(const FoldTerms& terms, pb::DataType dtype);

}  // namespace opcompat::judge
