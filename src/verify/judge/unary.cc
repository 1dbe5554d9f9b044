#include <cmath>

#include "verify/judge/arithmetic.h"
#include "verify/judge/elementwise.h"

namespace opcompat::judge {
namespace {

// A function that jumps when a zero part changes its sign is on a branch cut.
bool IsOnBranchCut(Number (*function)(Number), Number z) {
  return (z.imag() == 0 && function(std::conj(z)) != function(z)) ||
         (z.real() == 0 && function(-std::conj(z)) != function(z));
}

Definition Analytic(Real (*real)(Real), Number (*complex)(Number)) {
  return Elementwise([=](const Operands& in) -> Element {
    if (!in.is_complex) {
      return in.IsInteger() ? Unspecified() : Element{real(in.x.real()), Bound::kApproximate};
    }
    if (IsOnBranchCut(complex, in.x)) return Unspecified();
    return WithConditioning(ComplexResult(in, complex(in.x)), in,
                            [=](Number z, Number) { return complex(z); });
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

Number ComplexLog1p(Number z) {
  const Number sum(1 + z.real(), z.imag());
  if (std::abs(z) > 0.5L) return std::log(sum);
  return {std::log1p(2 * z.real() + std::norm(z)) / 2, std::arg(sum)};
}

Definition Rounding(Real (*round)(Real)) {
  return Elementwise([=](const Operands& in) {
    return Exactly({round(in.x.real()), round(in.x.imag())});
  });
}

Definition Predicate(bool (*holds)(Real)) {
  return Elementwise([=](const Operands& in) { return Boolean(holds(in.x.real())); }, pb::DT_BOOL);
}

Element Absolute(const Operands& in) {
  if (in.is_complex)
    return IsFinite(in.x) ? Element{std::abs(in.x), Bound::kApproximate} : Unspecified();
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

Array LeakyRelu(const Call& call) {
  const Real alpha = call.node.Float("alpha");
  return Map(call, [=](const Operands& in) {
    const Real x = in.x.real();
    if (in.IsInteger()) return Unspecified();
    return x > 0 ? Exactly(x) : Element{x * alpha, Bound::kApproximate};
  });
}

}  // namespace

void DefineUnaryOps(Definitions& ops) {
  ops["Acos"] = Analytic([](auto x) { return std::acos(x); });
  ops["Acosh"] = Analytic([](auto x) { return std::acosh(x); });
  ops["Asin"] = Analytic([](auto x) { return std::asin(x); });
  ops["Asinh"] = Analytic([](auto x) { return std::asinh(x); });
  ops["Atan"] = Analytic([](auto x) { return std::atan(x); });
  ops["Atanh"] = Analytic([](auto x) { return std::atanh(x); });
  ops["Cos"] = Analytic([](auto x) { return std::cos(x); });
  ops["Cosh"] = Analytic([](auto x) { return std::cosh(x); });
  ops["Exp"] = Analytic([](auto x) { return std::exp(x); });
  ops["Expm1"] = Analytic([](Real x) { return std::expm1(x); }, ComplexExpm1);
  ops["Log"] = Analytic([](auto x) { return std::log(x); });
  ops["Log1p"] = Analytic([](Real x) { return std::log1p(x); }, ComplexLog1p);
  ops["Rsqrt"] = Analytic([](auto x) { return 1.0L / std::sqrt(x); });
  ops["Sigmoid"] = Analytic([](auto x) { return 1.0L / (1.0L + std::exp(-x)); });
  ops["Sin"] = Analytic([](auto x) { return std::sin(x); });
  ops["Sinh"] = Analytic([](auto x) { return std::sinh(x); });
  ops["Sqrt"] = Analytic([](auto x) { return std::sqrt(x); });
  ops["Tan"] = Analytic([](auto x) { return std::tan(x); });
  ops["Tanh"] = Analytic([](auto x) { return std::tanh(x); });

  ops["Ceil"] = Rounding([](Real x) { return std::ceil(x); });
  ops["Floor"] = Rounding([](Real x) { return std::floor(x); });
  ops["Rint"] = ops["Round"] = Rounding([](Real x) { return std::rint(x); });

  ops["IsFinite"] = Predicate([](Real x) { return std::isfinite(x); });
  ops["IsInf"] = Predicate([](Real x) { return std::isinf(x); });
  ops["IsNan"] = Predicate([](Real x) { return std::isnan(x); });
  ops["LogicalNot"] = Predicate([](Real x) { return x == 0; });

  ops["Abs"] = Elementwise(Absolute);
  ops["ComplexAbs"] = Single([](const Call& call) {
    const pb::DataType real = RealDtype(call[0].dtype);
    if (call.node.Type("Tout", real) != real) throw UnspecifiedCall("the precisions differ");
    return Map(call, Absolute, real);
  });
  ops["Inv"] = ops["Reciprocal"] = Elementwise(ReciprocalOf);
  ops["Neg"] = Elementwise(Negative);
  ops["Sign"] = Elementwise(SignOf);
  ops["Square"] = Elementwise(SquareOf);

  ops["Elu"] = Elementwise([](const Operands& in) {
    const Real x = in.x.real();
    if (in.IsInteger()) return Unspecified();
    return x > 0 ? Exactly(x) : Element{std::expm1(x), Bound::kApproximate};
  });
  ops["LeakyRelu"] = Single(LeakyRelu);
  ops["Relu"] = Elementwise([](const Operands& in) { return Larger({in.x}, {0}); });
  ops["Relu6"] = Elementwise([](const Operands& in) { return Smaller(Larger({in.x}, {0}), {6}); });
}

}  // namespace opcompat::judge
