#include <cmath>
#include <complex>
#include <type_traits>

#include "kernels/core/elementwise.h"
#include "kernels/op_family.h"
#include "kernels/ops/elementwise/division.h"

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
  return {name,
          Takes(kData, kData).Gives(kData),
          kRealArithmetic,
          ShapeOfBroadcastInputs,
          RunWholeQuotient<PerElement<ToWhole>, PerElement<OfIntegers>>,
          inputs::BinaryCases};
}

// The gradient of an op from its output `y` and the gradient `dy` that comes back to it.
template <typename Formula>
OpSpec Gradient(std::string_view name, Formula formula) {
  return Binary<Types<Wide, WideComplex>>(name, kFloatOrComplex, PerElement(formula),
                                          ShapeOfEqualInputs);
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

bool DividesByIntegerZero(const Operands& in) { return in.IsInteger() && in.y == Number(0); }

Element Product(const Operands& in) {
  if (in.IsInteger()) return IntegerResult(Times(IntegerOf(in.x), IntegerOf(in.y)), in.dtype);
  return BasicArithmetic(in, std::multiplies());
}

Element Quotient(const Operands& in) {
  return DividesByIntegerZero(in) ? Element{.bound = Bound::kInvalid}
                                  : BasicArithmetic(in, std::divides());
}

// Kernels differ on whether the quotient is rounded to the dtype before `to_whole` takes it.
Element WholeQuotient(const Operands& in, Real (*to_whole)(Real)) {
  const Real quotient = in.x.real() / in.y.real();
  if (in.is_complex || std::isinf(in.x.real()) || std::isinf(in.y.real())) return Unspecified();
  if (!(std::abs(quotient) * in.format->epsilon() < 2)) {
    return {.value = quotient,
            .bound = Bound::kCorrectlyRounded,
            .roundings = 1,
            .size = std::abs(quotient)};
  }
  const bool is_unambiguous = !in.format->IsSubnormal(quotient) &&
                              to_whole(quotient) == to_whole(in.format->Round(quotient));
  return is_unambiguous ? Exactly(to_whole(quotient)) : Unspecified();
}

Element TruncatedQuotient(const Operands& in) {
  return in.IsInteger() ? Quotient(in) : WholeQuotient(in, [](Real q) { return std::trunc(q); });
}

Element FlooredQuotient(const Operands& in) {
  if (!in.IsInteger()) return WholeQuotient(in, [](Real q) { return std::floor(q); });
  if (DividesByIntegerZero(in)) return Quotient(in);
  const Integer x = IntegerOf(in.x), y = IntegerOf(in.y);
  return IntegerResult(x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0), in.dtype);
}

Element TruncatedRemainder(const Operands& in) {
  if (in.is_complex) return Unspecified();
  if (in.IsInteger() && !Quotient(in).IsSpecified()) return Quotient(in);
  return Exactly(std::fmod(in.x.real(), in.y.real()));
}

Element FlooredRemainder(const Operands& in) {
  Element remainder = TruncatedRemainder(in);
  const Real y = in.y.real();
  if (std::isinf(y)) return Unspecified();
  if (remainder.real() == 0 || (remainder.real() < 0) == (y < 0)) return remainder;
  // A flushed remainder is not moved to the divisor's side.
  const bool is_tiny = !in.IsInteger() && in.format->IsSubnormal(remainder.real());
  return {.value = remainder.real() + y,
          .bound = Bound::kCorrectlyRounded,
          .tolerated = is_tiny ? ToleratedDeviation::kSubnormal : ToleratedDeviation::kNone};
}

Element IntegerPower(const Operands& in) {
  if (in.y.real() < 0) return {.bound = Bound::kInvalid};
  Element power = Exactly(1), square = Exactly(in.x);
  for (Integer exponent = IntegerOf(in.y); exponent > 0; exponent /= 2) {
    if (!square.IsSpecified() || !power.IsSpecified()) return Unspecified();
    const Integer factor = IntegerOf(square.value);
    if (exponent % 2 == 1) power = IntegerResult(Times(IntegerOf(power.value), factor), in.dtype);
    square = IntegerResult(Times(factor, factor), in.dtype);
  }
  return power;
}

Element Power(const Operands& in) {
  if (in.IsInteger()) return IntegerPower(in);
  if (!in.is_complex) return {std::pow(in.x.real(), in.y.real()), Bound::kApproximate};
  if (in.x.imag() == 0 && in.x.real() <= 0) return Unspecified();
  const auto power = [](Number x, Number y) { return std::exp(y * std::log(x)); };
  return WithConditioning(ComplexResult(in, power(in.x, in.y)), in, power);
}

Element SquaredDistance(const Operands& in) {
  if (in.is_complex) return ComplexResult(in, std::norm(in.x - in.y));
  Element difference = BasicArithmetic(in, std::minus());
  if (!difference.IsSpecified()) return difference;
  if (!in.IsInteger()) return {difference.real() * difference.real(), Bound::kApproximate};
  return IntegerResult(Times(IntegerOf(difference.value), IntegerOf(difference.value)), in.dtype);
}

// `function` takes the forward op's output and the incoming gradient. Its factors may be multiplied
// in any order. `cancels` says that it subtracts y * y from one.
Definition Gradient(Number (*function)(Number y, Number dy), bool cancels = false) {
  const auto formula = [=](const Operands& in) {
    if (in.IsInteger()) return Unspecified();
    const Number y = in.x, dy = in.y, value = function(y, dy);
    if (!AreInRange({y * y * y, dy / 2.0L, dy * y / 2.0L, dy * y * y, value}, *in.format)) {
      return Unspecified();
    }
    Element result = in.is_complex ? ComplexResult(in, value) : Element{value, Bound::kApproximate};
    result.roundings = cancels ? 2 : 0;
    result.size = cancels ? std::abs(dy) * (1 + std::norm(y)) : 0;
    return result;
  };
  return Single([=](const Call& call) {
    if (call[0].shape != call[1].shape && call[0].elements.size() == call[1].elements.size()) {
      throw UnspecifiedCall("kernels may compare only the counts of elements");
    }
    Require(call[0].shape == call[1].shape, "a gradient does not broadcast");
    return Map(call, formula);
  });
}

Element SubOf(const Operands& in) { return BasicArithmetic(in, std::minus()); }

Element MaximumOf(const Operands& in) { return Larger({in.x}, {in.y}); }

Element MinimumOf(const Operands& in) { return Smaller({in.x}, {in.y}); }

Element Atan2Of(const Operands& in) {
  if (in.IsInteger()) return Unspecified();
  return Element{std::atan2(in.x.real(), in.y.real()), Bound::kApproximate};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::kernels {

OpSpecs BinaryOps() {
  using Eigen::numext::conj;
  using Additive = Types<Unsigned, float, double, Complex>;
  using Multiplicative = Types<Unsigned, float, double, WideComplex>;
  using Divisible = Types<Int, Unsigned, double, WideComplex>;
  const PerElement divide([](auto x, auto y) { return Quotient(x, y); });
  const PerElement remainder([](auto x, auto y) { return Remainder(x, y); });
  const auto reciprocal_gradient = [](auto y, auto dy) { return -dy * conj(y * y); };
  return {
      {"Add", Takes(kData, kData).Gives(kData), kAddable, ShapeOfBroadcastInputs, RunAdd,
       inputs::BinaryCases, Judged(judge::Addition)},
      {"AddV2", Takes(kData, kData).Gives(kData), kAddable, ShapeOfBroadcastInputs, RunAdd,
       inputs::BinaryCases, Judged(judge::Addition)},
      Binary<Additive>("Sub", kArithmetic, [](const auto& x, const auto& y) { return x - y; })
          .CheckedBy(Judged(judge::SubOf)),
      Binary<Multiplicative>("Mul", kArithmetic, [](const auto& x, const auto& y) { return x * y; })
          .CheckedBy(Judged(judge::Product)),
      Binary<Types<Unsigned, double, WideComplex>>(
          "SquaredDifference", kArithmetic,
          [](const auto& x, const auto& y) { return SquaredDistance(x, y); })
          .CheckedBy(Judged(judge::SquaredDistance)),

      Binary<Divisible>("Div", kArithmetic, divide).CheckedBy(Judged(judge::Quotient)),
      Binary<Divisible>("RealDiv", kArithmetic, divide).CheckedBy(Judged(judge::Quotient)),
      WholeQuotient(
          "TruncateDiv", [](double q) { return std::trunc(q); },
          [](auto x, auto y) { return Quotient(x, y); })
          .CheckedBy(Judged(judge::TruncatedQuotient)),
      WholeQuotient(
          "FloorDiv", [](double q) { return std::floor(q); },
          [](auto x, auto y) { return FlooredQuotient(x, y); })
          .CheckedBy(Judged(judge::FlooredQuotient)),
      Binary<OrderedTypes>("Mod", kRealArithmetic, remainder)
          .CheckedBy(Judged(judge::TruncatedRemainder)),
      Binary<OrderedTypes>("TruncateMod", kRealArithmetic, remainder)
          .CheckedBy(Judged(judge::TruncatedRemainder)),
      Binary<OrderedTypes>("FloorMod", kRealArithmetic,
                           PerElement([](auto x, auto y) { return FlooredRemainder(x, y); }))
          .CheckedBy(Judged(judge::FlooredRemainder)),

      Binary<Divisible>("Pow", kArithmetic, PerElement([](auto x, auto y) { return Power(x, y); }))
          .CheckedBy(Judged(judge::Power)),
      Binary<Types<double>>("Atan2", kRealFloat,
                            PerElement([](double y, double x) { return std::atan2(y, x); }))
          .CheckedBy(Judged(judge::Atan2Of)),
      Binary<OrderedTypes>("Maximum", kOrdered, PerElement([](auto x, auto y) {
                             return Eigen::numext::isnan(x) || x > y ? x : y;
                           }))
          .CheckedBy(Judged(judge::MaximumOf)),
      Binary<OrderedTypes>("Minimum", kOrdered, PerElement([](auto x, auto y) {
                             return Eigen::numext::isnan(x) || x < y ? x : y;
                           }))
          .CheckedBy(Judged(judge::MinimumOf)),

      Gradient("InvGrad", reciprocal_gradient)
          .CheckedBy(Judged(judge::Gradient(
                         [](judge::Number y, judge::Number dy) { return -dy * std::conj(y * y); })),
                     inputs::SameShapeCases),
      Gradient("ReciprocalGrad", reciprocal_gradient)
          .CheckedBy(Judged(judge::Gradient(
                         [](judge::Number y, judge::Number dy) { return -dy * std::conj(y * y); })),
                     inputs::SameShapeCases),
      Gradient("SqrtGrad", [](auto y, auto dy) { return 0.5L * dy / conj(y); })
          .CheckedBy(Judged(judge::Gradient([](judge::Number y, judge::Number dy) {
                       return dy / (2.0L * std::conj(y));
                     })),
                     inputs::SameShapeCases),
      Gradient("RsqrtGrad", [](auto y, auto dy) { return -0.5L * dy * conj(y * y * y); })
          .CheckedBy(Judged(judge::Gradient([](judge::Number y, judge::Number dy) {
                       return -dy * std::conj(y * y * y) / 2.0L;
                     })),
                     inputs::SameShapeCases),
      Gradient("SigmoidGrad", [](auto y, auto dy) { return dy * y * (1.0L - y); })
          .CheckedBy(Judged(judge::Gradient(
                         [](judge::Number y, judge::Number dy) { return dy * y * (1.0L - y); })),
                     inputs::SameShapeCases),
      Gradient("TanhGrad", [](auto y, auto dy) { return dy * ((1.0L - y) * (1.0L + y)); })
          .CheckedBy(
              Judged(judge::Gradient(
                  [](judge::Number y, judge::Number dy) { return dy * (1.0L - y * y); }, true)),
              inputs::SameShapeCases),
  };
}

}  // namespace opcompat::kernels
