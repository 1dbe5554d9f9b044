#pragma once

#include <Eigen/Core>
#include <complex>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "kernels/tensor.h"

// Tensors to and from Eigen arrays. A kernel computes in a type that holds the dtype's values
// exactly and rounds once when it stores, so that a few instantiations serve all dtypes.
namespace opcompat::kernels {

template <typename T>
using Array = Eigen::Array<T, Eigen::Dynamic, 1>;

using Int = std::int64_t;
// Signed values too, as two's complement, where arithmetic wraps.
using Unsigned = std::uint64_t;
using Complex = std::complex<double>;
// For formulas whose steps would overflow or cancel in double.
using Wide = long double;
using WideComplex = std::complex<Wide>;

template <typename T>
inline constexpr bool kIsComplex = Eigen::NumTraits<T>::IsComplex;

// The element type of an Eigen expression, given as decltype of it.
template <typename Expression>
using ScalarOf = typename std::decay_t<Expression>::Scalar;

// The types that a kernel computes in, narrowest first.
template <typename... T>
struct Types {};

// The elements of a tensor of numbers or bools. T is one of the types above, float, double or bool.
// A real T takes the real part. Only integers and bools may be loaded as Int or Unsigned.
template <typename T>
Array<T> Load(const Tensor& tensor);

// The reverse. Floats round to nearest even. In an integer dtype integers wrap, and floats truncate
// and saturate, with 0 for NaN.
template <typename T>
Tensor StoreArray(const Array<T>& values, pb::DataType dtype, Shape shape);

template <typename Expression>
Tensor Store(const Eigen::ArrayBase<Expression>& values, pb::DataType dtype, Shape shape) {
  return StoreArray<ScalarOf<Expression>>(values.derived(), dtype, std::move(shape));
}

Tensor ScalarTensor(Wide value, pb::DataType dtype);

// The least and greatest values of an ordered dtype, which are infinite if it has infinities.
Tensor LowestValue(pb::DataType dtype);
Tensor HighestValue(pb::DataType dtype);

// The significant bits of a floating-point dtype or of a complex one's parts; else 0.
int SignificantBits(pb::DataType dtype);

template <typename T>
bool ComputesIn(pb::DataType dtype) {
  const auto integer = IntegerFormatOf(dtype);
  if constexpr (std::is_same_v<T, Int>) return integer && integer->is_signed;
  if constexpr (std::is_same_v<T, Unsigned>) return integer || dtype == pb::DT_BOOL;
  const int bits = SignificantBits(dtype);
  return bits > 0 && KindOf(dtype) != DtypeKind::kComplex && bits <= Eigen::NumTraits<T>::digits();
}

// Calls `function` with a value of the first type that suits `dtype`; the last takes all others.
template <typename T, typename... Rest, typename Function>
auto Dispatch(Types<T, Rest...> /*types*/, pb::DataType dtype, const Function& function) {
  if constexpr (sizeof...(Rest) > 0) {
    if (!ComputesIn<T>(dtype)) return Dispatch(Types<Rest...>{}, dtype, function);
  }
  return function(T{});
}

using OrderedTypes = Types<Int, Unsigned, double>;
using SumTypes = Types<Unsigned, double, Complex>;

}  // namespace opcompat::kernels
