#include <cmath>
#include <complex>
#include <type_traits>

#include "kernels/core/elementwise.h"
#include "kernels/ops/division.h"
#include "kernels/ops/families.h"

namespace opcompat::kernels {
namespace {

Unsigned Power(Unsigned base, Unsigned exponent) {
  Unsigned power = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) {
    if ((exponent & 1) != 0) power *= base;
  }
  return power;
}

Int Power(Int base, Int exponent) {
  if (exponent < 0) throw InvalidInput("an integer cannot be raised to a negative power");
  return static_cast<Int>(Power(static_cast<Unsigned>(base), static_cast<Unsigned>(exponent)));
}

double Power(double base, double exponent) { return std::pow(base, exponent); }

WideComplex Power(WideComplex base, WideComplex exponent) {
  if (exponent == Wide{0}) return 1;
  if (base == Wide{0} && exponent.real() > 0) return 0;
  return std::pow(base, exponent);
}

template <typename T>
Array<T> SquaredDistance(const Array<T>& x, const Array<T>& y) {
  return (x - y).abs2().template cast<T>();
}

Tensors RunAdd(const KernelContext& context) {
  if (context.dtype() != pb::DT_STRING) {
    const auto add = [](const auto& x, const auto& y) { return x + y; };
    return RunBinary<Types<Unsigned, float, double, Complex>, decltype(add)>(context);
  }
  Tensor joined = Broadcast(context.inputs[0], context.shape());
  const Tensor ends = Broadcast(context.inputs[1], context.shape());
  for (std::size_t i = 0; i < joined.strings.size(); ++i) joined.strings[i] += ends.strings[i];
  return {joined};
}

// As in TensorFlow, a float quotient is rounded to the dtype before it is made whole, so that
// 3 / 0.1f is 30.
template <typename ToWhole, typename OfIntegers>
Tensors RunWholeQuotient(const KernelContext& context) {
  if (IsPlainInteger(context.dtype())) return RunBinary<Types<Int, Unsigned>, OfIntegers>(context);
  const Tensor quotient = RunBinary<Types<double>, std::divides<>>(context).front();
  return {Store(ToWhole{}(Load<double>(quotient)), quotient.dtype, quotient.shape)};
}

template <typename ToWhole, typename OfIntegers>
OpSpec WholeQuotient(std::string_view name, ToWhole /*to_whole*/, OfIntegers /*of_integers*/) {
  return {name, Takes(kData, kData).Gives(kData), kRealArithmetic, ShapeOfBroadcastInputs,
          RunWholeQuotient<PerElement<ToWhole>, PerElement<OfIntegers>>};
}

// The gradient of an op from its output `y` and the gradient `dy` that comes back to it.
template <typename Formula>
OpSpec Gradient(std::string_view name, Formula formula) {
  return Binary<Types<Wide, WideComplex>>(name, kFloatOrComplex, PerElement(formula),
                                          ShapeOfEqualInputs);
}

}  // namespace

OpSpecs BinaryOps() {
  using Eigen::numext::conj;
  using Additive = Types<Unsigned, float, double, Complex>;
  using Multiplicative = Types<Unsigned, float, double, WideComplex>;
  using Divisible = Types<Int, Unsigned, double, WideComplex>;
  const PerElement divide([](auto x, auto y) { return Quotient(x, y); });
  const PerElement remainder([](auto x, auto y) { return Remainder(x, y); });
  const auto reciprocal_gradient = [](auto y, auto dy) { return -dy * conj(y * y); };
  // clang-format off
  return {
      {"Add", Takes(kData, kData).Gives(kData), kAddable, ShapeOfBroadcastInputs, RunAdd},
      {"AddV2", Takes(kData, kData).Gives(kData), kAddable, ShapeOfBroadcastInputs, RunAdd},
      Binary<Additive>("Sub", kArithmetic, [](const auto& x, const auto& y) { return x - y; }),
      Binary<Multiplicative>("Mul", kArithmetic, [](const auto& x, const auto& y) { return x * y; }),
      Binary<Types<Unsigned, double, WideComplex>>("SquaredDifference", kArithmetic, [](const auto& x, const auto& y) { return SquaredDistance(x, y); }),

      Binary<Divisible>("Div", kArithmetic, divide),
      Binary<Divisible>("RealDiv", kArithmetic, divide),
      WholeQuotient("TruncateDiv", [](double q) { return std::trunc(q); }, [](auto x, auto y) { return Quotient(x, y); }),
      WholeQuotient("FloorDiv", [](double q) { return std::floor(q); }, [](auto x, auto y) { return FlooredQuotient(x, y); }),
      Binary<OrderedTypes>("Mod", kRealArithmetic, remainder),
      Binary<OrderedTypes>("TruncateMod", kRealArithmetic, remainder),
      Binary<OrderedTypes>("FloorMod", kRealArithmetic, PerElement([](auto x, auto y) { return FlooredRemainder(x, y); })),

      Binary<Divisible>("Pow", kArithmetic, PerElement([](auto x, auto y) { return Power(x, y); })),
      Binary<Types<double>>("Atan2", kRealFloat, PerElement([](double y, double x) { return std::atan2(y, x); })),
      Binary<OrderedTypes>("Maximum", kOrdered, PerElement([](auto x, auto y) { return Eigen::numext::isnan(x) || x > y ? x : y; })),
      Binary<OrderedTypes>("Minimum", kOrdered, PerElement([](auto x, auto y) { return Eigen::numext::isnan(x) || x < y ? x : y; })),

      Gradient("InvGrad", reciprocal_gradient),
      Gradient("ReciprocalGrad", reciprocal_gradient),
      Gradient("SqrtGrad", [](auto y, auto dy) { return 0.5L * dy / conj(y); }),
      Gradient("RsqrtGrad", [](auto y, auto dy) { return -0.5L * dy * conj(y * y * y); }),
      Gradient("SigmoidGrad", [](auto y, auto dy) { return dy * y * (1.0L - y); }),
      Gradient("TanhGrad", [](auto y, auto dy) { return dy * ((1.0L - y) * (1.0L + y)); }),
  };
  // clang-format on
}

}  // namespace opcompat::kernels
