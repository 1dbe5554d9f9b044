#include <cmath>
#include <complex>
#include <numbers>
#include <type_traits>

#include "kernels/core/algorithms/division.h"
#include "kernels/core/elementwise.h"
#include "kernels/op_family.h"
#include "kernels/ops/elementwise/complex_functions.h"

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

double ExpMinusOne(double x) { return Eigen::numext::expm1(x); }

WideComplex ExpMinusOne(WideComplex z) {
  if (!(std::abs(z.real()) < 1)) return std::exp(z) - Wide{1};
  const Wide half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

// Wraps a rounding formula for floats so that it returns integers unchanged.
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
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Definition Analytic(Real (*real)(Real), Number (*complex)(Number)) {
  return Elementwise([=](const Operands& in) -> Element {
    if (!in.is_complex) {
      return in.IsInteger() ? Unspecified() : Element{real(in.x.real()), Bound::kApproximate};
    }
    return OnEitherSideOfCut(in.x, [&](Number z) {
      return WithConditioning(ComplexResult(in, complex(z)), in, [=](Number moved, Number) {
        return complex(
            {std::copysign(moved.real(), z.real()), std::copysign(moved.imag(), z.imag())});
      });
    });
  });
}

template <typename Function>
Definition Analytic(Function function) {
  return Analytic(function, function);
}

Number ComplexExpm1(Number z) {
  const Real half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

Definition Rounding(Real (*round)(Real)) {
  return Elementwise([=](const Operands& in) {
    return Exactly({round(in.x.real()), round(in.x.imag())});
  });
}

Element Absolute(const Operands& in) {
  if (in.is_complex) {
    const Element modulus{std::abs(in.x), Bound::kApproximate};
    // In C, the modulus is infinite if one part is infinite, even if the other is NaN. A kernel may
    // return NaN instead.
    return std::isnan(in.x.real()) || std::isnan(in.x.imag()) ? Either(modulus, Exactly(kNan))
                                                              : modulus;
  }
  const Real value = std::abs(in.x.real());
  return in.IsInteger() ? IntegerResult(IntegerOf(value), in.dtype) : Exactly(value);
}

Element Negative(const Operands& in) {
  return in.IsInteger() ? IntegerResult(-IntegerOf(in.x), in.dtype) : Exactly(-in.x);
}

Element SignOf(const Operands& in) {
  if (in.x == Number(0)) return Exactly(0);
  if (in.is_complex) return ComplexResult(in, in.x / std::abs(in.x));
  return Larger(Exactly(std::isnan(in.x.real()) ? kNan : in.x.real() > 0 ? 1 : -1), Exactly(-1));
}

Element SquareOf(const Operands& in) {
  if (in.IsInteger()) return IntegerResult(Times(IntegerOf(in.x), IntegerOf(in.x)), in.dtype);
  if (in.is_complex) return ComplexResult(in, in.x * in.x);
  return {in.x.real() * in.x.real(), Bound::kCorrectlyRounded};
}

Element ReciprocalOf(const Operands& in) {
  if (in.is_complex) return ComplexResult(in, 1.0L / in.x);
  if (!in.IsInteger()) return {1 / in.x.real(), Bound::kCorrectlyRounded};
  if (in.x == Number(0)) return {.bound = Bound::kInvalid};
  return IntegerResult(1 / IntegerOf(in.x), in.dtype);
}

Array ComplexAbsResult(const Call& call) {
  const pb::DataType real = RealDtype(call[0].dtype);
  if (call.node.Type("Tout", real) != real) throw UnspecifiedCall("the precisions differ");
  return Map(call, Absolute, real);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Cases around multiples of `unit` * pi / 2. With `unit` = 1 these are the roots and poles of the
// trigonometric functions, and with `unit` = i those of the hyperbolic functions.
Recipe AroundQuarterTurns(judge::Number unit) {
  std::vector<judge::Number> points;
  for (const judge::Real count : {0, 1, -1, 2, 3, -4, 29, 710, 100001}) {
    points.push_back(unit * count * std::numbers::pi_v<judge::Real> / 2.0L);
  }
  return UnaryCasesAround(points);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs UnaryOps() {
  using Exact = Types<Unsigned, float, double, WideComplex>;
  using Signed = Types<Int, Unsigned, double, WideComplex>;
  using Whole = Types<Unsigned, double>;
  using Analytic = Types<double, Complex>;
  using Composite = Types<double, WideComplex>;
  const PerElement reciprocal([]<typename T>(T x) { return Quotient(T(1), x); });
  const PerElement round([](auto x) { return RoundToEven(x); });
  const PerElement modulus([](Complex z) { return std::abs(z); });
  const inputs::Recipe steps =
      inputs::UnaryCasesAround({0, 0.5L, -0.5L, 1, -1, 1.5L, -2.5L, 1000.5L});
  const inputs::Recipe real_units = inputs::UnaryCasesAround({0, 1, -1, -2});
  const inputs::Recipe imaginary_units = inputs::UnaryCasesAround({0, {0, 1}, {0, -1}, {0, 2}});
  const inputs::Recipe circular = inputs::AroundQuarterTurns(1);
  const inputs::Recipe hyperbolic = inputs::AroundQuarterTurns({0, 1});
  return {
      Unary<Signed>("Abs", kArithmetic, PerElement([](auto x) { return Magnitude(x); }))
          .CheckedBy(Judged(judge::Absolute)),
      Unary<Signed>("Sign", kArithmetic, PerElement([](auto x) { return SignOf(x); }))
          .CheckedBy(Judged(judge::SignOf)),
      Unary<SumTypes>("Neg", kArithmetic, [](const auto& x) { return -x; })
          .CheckedBy(Judged(judge::Negative)),
      Unary<Exact>("Square", kArithmetic, [](const auto& x) { return x.square(); })
          .CheckedBy(Judged(judge::SquareOf)),
      Unary<Signed>("Inv", kArithmetic, reciprocal).CheckedBy(Judged(judge::ReciprocalOf)),
      Unary<Signed>("Reciprocal", kArithmetic, reciprocal).CheckedBy(Judged(judge::ReciprocalOf)),

      Unary<Whole>("Ceil", kRealArithmetic, UnlessInteger([](const auto& x) { return x.ceil(); }))
          .CheckedBy(Judged(judge::Rounding([](judge::Real x) { return std::ceil(x); })), steps),
      Unary<Whole>("Floor", kRealArithmetic, UnlessInteger([](const auto& x) { return x.floor(); }))
          .CheckedBy(Judged(judge::Rounding([](judge::Real x) { return std::floor(x); })), steps),
      Unary<SumTypes>("Rint", kArithmetic, round)
          .CheckedBy(Judged(judge::Rounding([](judge::Real x) { return std::rint(x); })), steps),
      Unary<SumTypes>("Round", kArithmetic, round)
          .CheckedBy(Judged(judge::Rounding([](judge::Real x) { return std::rint(x); })), steps),

      Unary<Analytic>(
          "IsFinite", kAnyNumber, [](const auto& x) { return x.isFinite(); }, kBoolean)
          .CheckedBy(Judged(judge::Predicate([](judge::Real x) { return std::isfinite(x); }))),
      Unary<Analytic>(
          "IsInf", kAnyNumber, [](const auto& x) { return x.isInf(); }, kBoolean)
          .CheckedBy(Judged(judge::Predicate([](judge::Real x) { return std::isinf(x); }))),
      Unary<Analytic>(
          "IsNan", kAnyNumber, [](const auto& x) { return x.isNaN(); }, kBoolean)
          .CheckedBy(Judged(judge::Predicate([](judge::Real x) { return std::isnan(x); }))),

      Unary<Analytic>("Acos", kFloatOrComplex, [](const auto& x) { return x.acos(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::acos(x); })), real_units),
      Unary<Analytic>("Acosh", kFloatOrComplex, [](const auto& x) { return x.acosh(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::acosh(x); })), real_units),
      Unary<Analytic>("Asin", kFloatOrComplex, [](const auto& x) { return x.asin(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::asin(x); })), real_units),
      Unary<Analytic>("Asinh", kFloatOrComplex, [](const auto& x) { return x.asinh(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::asinh(x); })),
                     imaginary_units),
      Unary<Analytic>("Atan", kFloatOrComplex, [](const auto& x) { return x.atan(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::atan(x); })), imaginary_units),
      Unary<Analytic>("Atanh", kFloatOrComplex, [](const auto& x) { return x.atanh(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::atanh(x); })), real_units),
      Unary<Analytic>("Cosh", kFloatOrComplex, [](const auto& x) { return x.cosh(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::cosh(x); })), hyperbolic),
      Unary<Analytic>("Sinh", kFloatOrComplex, [](const auto& x) { return x.sinh(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::sinh(x); })), hyperbolic),
      Unary<Analytic>("Tan", kFloatOrComplex, [](const auto& x) { return x.tan(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::tan(x); })), circular),
      Unary<Analytic>("Tanh", kFloatOrComplex, [](const auto& x) { return x.tanh(); })
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::tanh(x); })), hyperbolic),

      // These are computed element by element, because Eigen's vectorized versions are inaccurate
      // at infinities, on subnormal numbers or near a root.
      Unary<Analytic>("Cos", kFloatOrComplex, PerElement([](auto x) { return std::cos(x); }))
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::cos(x); })), circular),
      Unary<Analytic>("Sin", kFloatOrComplex, PerElement([](auto x) { return std::sin(x); }))
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::sin(x); })), circular),
      Unary<Analytic>("Exp", kFloatOrComplex, PerElement([](auto x) { return std::exp(x); }))
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::exp(x); })), hyperbolic),
      Unary<Analytic>("Log", kFloatOrComplex, PerElement([](auto x) { return std::log(x); }))
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::log(x); })), real_units),
      Unary<Analytic>("Sqrt", kFloatOrComplex, PerElement([](auto x) { return std::sqrt(x); }))
          .CheckedBy(Judged(judge::Analytic([](auto x) { return std::sqrt(x); })), real_units),
      Unary<Composite>("Rsqrt", kFloatOrComplex,
                       PerElement([]<typename T>(T x) { return T(1) / std::sqrt(x); }))
          .CheckedBy(Judged(judge::Analytic([](auto x) { return 1.0L / std::sqrt(x); })),
                     real_units),
      Unary<Composite>("Expm1", kFloatOrComplex, PerElement([](auto x) { return ExpMinusOne(x); }))
          .CheckedBy(Judged(judge::Analytic([](judge::Real x) { return std::expm1(x); },
                                            judge::ComplexExpm1)),
                     hyperbolic),
      Unary<Composite>("Log1p", kFloatOrComplex, PerElement([](auto x) { return LogOfOnePlus(x); }))
          .CheckedBy(Judged(judge::Analytic([](judge::Real x) { return std::log1p(x); },
                                            judge::ComplexLog1p)),
                     real_units),
      Unary<Composite>("Sigmoid", kFloatOrComplex, PerElement([](auto x) { return Logistic(x); }))
          .CheckedBy(Judged(judge::Analytic([](auto x) { return 1.0L / (1.0L + std::exp(-x)); })),
                     hyperbolic),
      Unary<Types<Complex>>("ComplexAbs", kFloatOrComplex, modulus, kFloating)
          .CheckedBy(Judged(judge::ComplexAbsResult)),
  };
}

}  // namespace opcompat::kernels
