#include <cmath>
#include <complex>
#include <type_traits>

#include "kernels/core/elementwise.h"
#include "kernels/ops/division.h"
#include "kernels/ops/families.h"

namespace opcompat::kernels {
namespace {

template <typename T>
T Magnitude(T x) {
  if constexpr (std::is_same_v<T, Int>) {
    return x < 0 ? WrappingNegate(x) : x;
  } else {
    return Eigen::numext::abs(x);
  }
}

template <typename T>
T SignOf(T x) {
  if constexpr (kIsComplex<T>) {
    return x == T(0) ? x : x / std::abs(x);
  } else if constexpr (std::is_unsigned_v<T>) {
    return x > 0 ? 1 : 0;
  } else {
    return x > 0 ? 1 : (x < 0 ? -1 : x);
  }
}

// Eigen's round() sends ties away from zero.
template <typename T>
T RoundToEven(T x) {
  if constexpr (std::is_integral_v<T>) {
    return x;
  } else if constexpr (kIsComplex<T>) {
    return {std::nearbyint(x.real()), std::nearbyint(x.imag())};
  } else {
    return std::nearbyint(x);
  }
}

// Never takes the exponential of a positive number, which could overflow.
template <typename T>
T Logistic(T x) {
  if (std::real(x) >= 0) return T(1) / (T(1) + std::exp(-x));
  const T power = std::exp(x);
  return power / (T(1) + power);
}

double LogOfOnePlus(double x) { return Eigen::numext::log1p(x); }

WideComplex LogOfOnePlus(WideComplex z) {
  const Wide x = z.real();
  const Wide y = z.imag();
  if (!(std::abs(z) < 0.5L)) return std::log(WideComplex(1 + x, y));
  return {std::log1p(x * (2 + x) + y * y) / 2, std::atan2(y, 1 + x)};
}

double ExpMinusOne(double x) { return Eigen::numext::expm1(x); }

WideComplex ExpMinusOne(WideComplex z) {
  if (!(std::abs(z.real()) < 1)) return std::exp(z) - Wide{1};
  const Wide half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

// A formula for floats that leaves integers, which are whole already, as they are.
template <typename Formula>
auto UnlessInteger(Formula /*formula*/) {
  return []<typename T>(const Array<T>& x) -> Array<T> {
    if constexpr (std::is_integral_v<T>) {
      return x;
    } else {
      return Formula{}(x);
    }
  };
}

}  // namespace

OpSpecs UnaryOps() {
  using Exact = Types<Unsigned, float, double, WideComplex>;
  using Signed = Types<Int, Unsigned, double, WideComplex>;
  using Whole = Types<Unsigned, double>;
  using Analytic = Types<double, Complex>;
  using Composite = Types<double, WideComplex>;
  const PerElement reciprocal([]<typename T>(T x) { return Quotient(T(1), x); });
  const PerElement round([](auto x) { return RoundToEven(x); });
  // clang-format off
  return {
      Unary<Signed>("Abs", kArithmetic, PerElement([](auto x) { return Magnitude(x); })),
      Unary<Signed>("Sign", kArithmetic, PerElement([](auto x) { return SignOf(x); })),
      Unary<SumTypes>("Neg", kArithmetic, [](const auto& x) { return -x; }),
      Unary<Exact>("Square", kArithmetic, [](const auto& x) { return x.square(); }),
      Unary<Signed>("Inv", kArithmetic, reciprocal),
      Unary<Signed>("Reciprocal", kArithmetic, reciprocal),

      Unary<Whole>("Ceil", kRealArithmetic, UnlessInteger([](const auto& x) { return x.ceil(); })),
      Unary<Whole>("Floor", kRealArithmetic, UnlessInteger([](const auto& x) { return x.floor(); })),
      Unary<SumTypes>("Rint", kArithmetic, round),
      Unary<SumTypes>("Round", kArithmetic, round),

      Unary<Analytic>("IsFinite", kAnyNumber, [](const auto& x) { return x.isFinite(); }, kBoolean),
      Unary<Analytic>("IsInf", kAnyNumber, [](const auto& x) { return x.isInf(); }, kBoolean),
      Unary<Analytic>("IsNan", kAnyNumber, [](const auto& x) { return x.isNaN(); }, kBoolean),

      Unary<Analytic>("Acos", kFloatOrComplex, [](const auto& x) { return x.acos(); }),
      Unary<Analytic>("Acosh", kFloatOrComplex, [](const auto& x) { return x.acosh(); }),
      Unary<Analytic>("Asin", kFloatOrComplex, [](const auto& x) { return x.asin(); }),
      Unary<Analytic>("Asinh", kFloatOrComplex, [](const auto& x) { return x.asinh(); }),
      Unary<Analytic>("Atan", kFloatOrComplex, [](const auto& x) { return x.atan(); }),
      Unary<Analytic>("Atanh", kFloatOrComplex, [](const auto& x) { return x.atanh(); }),
      Unary<Analytic>("Cosh", kFloatOrComplex, [](const auto& x) { return x.cosh(); }),
      Unary<Analytic>("Sinh", kFloatOrComplex, [](const auto& x) { return x.sinh(); }),
      Unary<Analytic>("Tan", kFloatOrComplex, [](const auto& x) { return x.tan(); }),
      Unary<Analytic>("Tanh", kFloatOrComplex, [](const auto& x) { return x.tanh(); }),

      // Eigen's vector forms of these miss at infinities, on subnormal numbers or near a zero.
      Unary<Analytic>("Cos", kFloatOrComplex, PerElement([](auto x) { return std::cos(x); })),
      Unary<Analytic>("Sin", kFloatOrComplex, PerElement([](auto x) { return std::sin(x); })),
      Unary<Analytic>("Exp", kFloatOrComplex, PerElement([](auto x) { return std::exp(x); })),
      Unary<Analytic>("Log", kFloatOrComplex, PerElement([](auto x) { return std::log(x); })),
      Unary<Analytic>("Sqrt", kFloatOrComplex, PerElement([](auto x) { return std::sqrt(x); })),
      Unary<Composite>("Rsqrt", kFloatOrComplex, PerElement([]<typename T>(T x) { return T(1) / std::sqrt(x); })),
      Unary<Composite>("Expm1", kFloatOrComplex, PerElement([](auto x) { return ExpMinusOne(x); })),
      Unary<Composite>("Log1p", kFloatOrComplex, PerElement([](auto x) { return LogOfOnePlus(x); })),
      Unary<Composite>("Sigmoid", kFloatOrComplex, PerElement([](auto x) { return Logistic(x); })),
  };
  // clang-format on
}

OpSpecs ComplexOps() {
  const PerElement modulus([](Complex z) { return std::abs(z); });
  return {Unary<Types<Complex>>("ComplexAbs", kFloatOrComplex, modulus, kFloating)};
}

}  // namespace opcompat::kernels
