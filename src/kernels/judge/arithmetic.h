#pragma once

#include <cstdint>

#include "kernels/judge/array.h"

namespace opcompat::judge {

using Integer = __int128;

inline Integer IntegerOf(Number value) { return static_cast<Integer>(value.real()); }

// Exact, but for two large uint64 values, whose product keeps the low bits that count.
Integer Times(Integer a, Integer b);

// Modulo 2 to the width of `dtype`.
Real Wrapped(Integer value, pb::DataType dtype);

// Unsigned arithmetic wraps; signed overflow is unspecified.
Element IntegerResult(Integer value, pb::DataType dtype);

// How many rounding errors a sum of `count` terms may have. The textbook bound grows until it
// allows any result, so it is capped: a long sum may lose about 3%, or 25% in bfloat16.
Real RoundingsOfTerms(std::int64_t count, pb::DataType dtype);

// A sum whose terms may be added in any order.
class Summation {
 public:
  explicit Summation(pb::DataType dtype) : dtype_(dtype), format_(FloatFormatOf(dtype)) {}

  void Add(Number term);
  void AddProduct(Number a, Number b);

  Element Sum() const;
  Element Mean() const;

 private:
  bool IsExact() const;

  pb::DataType dtype_;
  const FloatFormat* format_;
  std::int64_t count_ = 0;
  Integer integer_sum_ = 0;
  Number sum_{};
  Real magnitudes_ = 0;
  bool are_whole_ = true, has_subnormal_ = false;
};

// The larger or the smaller of two. If one is NaN, both NaN and the other are right.
Element Larger(const Element& a, const Element& b);
Element Smaller(const Element& a, const Element& b);

// The highest finite value of an ordered dtype if `sign` is positive, and else the lowest.
Real FiniteLimitOf(pb::DataType dtype, Real sign);

inline constexpr Real kFloatEpsilon = 0x1p-23L;

// The epsilon of the type in which a kernel is expected to compute, which is at least float.
Real WorkingEpsilon(const FloatFormat& format);

}  // namespace opcompat::judge
