#include <cmath>
#include <complex>
#include <type_traits>

#include "kernels/core/algorithms/division.h"
#include "kernels/core/elementwise.h"
#include "kernels/op_family.h"
#include "kernels/ops/elementwise/complex_functions.h"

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
  if (in.is_complex) return Unspecified();
  // A kernel that starts from the remainder gives NaN for an infinite dividend, and takes a finite
  // number over an infinite one for a fraction.
  if (std::isinf(in.x.real())) return Either(Exactly(quotient), Exactly(kNan));
  if (std::isinf(in.y.real()) && quotient == 0 && in.x.real() != 0) {
    return Either(Exactly(quotient), Exactly(to_whole(std::copysign(0.5L, quotient))));
  }
  if (!(std::abs(quotient) * in.format->epsilon() < 2)) {
    return {.value = quotient,
            .bound = Bound::kCorrectlyRounded,
            .roundings = 1,
            .size = std::abs(quotient)};
  }
  const Real whole = to_whole(quotient), rounded = to_whole(in.format->Round(quotient));
  if (in.format->IsSubnormal(quotient) && whole != 0) return Either(Exactly(whole), Exactly(-0.0L));
  return whole == rounded ? Exactly(whole) : Either(Exactly(rounded), Exactly(whole));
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
  if (remainder.real() == 0 || (remainder.real() < 0) == (y < 0)) return remainder;
  Element moved{remainder.real() + y, Bound::kCorrectlyRounded};
  if (in.IsInteger() || !in.format->IsSubnormal(remainder.real())) return moved;
  // A flushed remainder is not moved to the divisor's side.
  return Either(moved, remainder, ToleratedDeviation::kSubnormal);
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

Element PowerOfComplexZero(const Operands& in) {
  if (in.y == Number(0)) return Either(Exactly(1), ComplexResult(in, kNan));
  return ComplexResult(in, in.y.real() > 0 ? 0 : kInfinity);
}

// The exponential magnifies the rounding errors of y log x, until neither its angle nor its modulus
// has a right digit.
Element ComplexPower(const Operands& in, Number x) {
  const Number logarithm = std::log(x), exponent = in.y * logarithm;
  const Real error = OperandError(*in.format) * std::abs(in.y) * (1 + std::abs(logarithm));
  const Real least = std::exp(exponent.real() - error), most = std::exp(exponent.real() + error);
  if (least > in.format->max()) return ComplexResult(in, std::exp(exponent));
  if (error > 1 && most > in.format->max()) return Unspecified();
  return WithExtraError(ComplexResult(in, std::exp(exponent)), (most - least) / 2, *in.format);
}

Element Power(const Operands& in) {
  if (in.IsInteger()) return IntegerPower(in);
  if (!in.is_complex) return {std::pow(in.x.real(), in.y.real()), Bound::kApproximate};
  if (in.x == Number(0)) return PowerOfComplexZero(in);
  return OnEitherSideOfCut(in.x, [&](Number x) { return ComplexPower(in, x); });
}

Element SquaredDistance(const Operands& in) {
  if (in.is_complex) return ComplexResult(in, std::norm(in.x - in.y));
  Element difference = BasicArithmetic(in, std::minus());
  if (!difference.IsSpecified()) return difference;
  if (!in.IsInteger()) return {difference.real() * difference.real(), Bound::kApproximate};
  return IntegerResult(Times(IntegerOf(difference.value), IntegerOf(difference.value)), in.dtype);
}

// The gradient of an op is `dy` times a slope, which is a function of the op's output `y`.
enum class Slope {
  kPower,    // A multiple of a power of y.
  kSqrt,     // The same, where y is a square root.
  kRsqrt,    // The same, where y is the reciprocal of one.
  kSigmoid,  // y - y * y.
  kTanh,     // 1 - y * y, which may be computed so, and then cancels.
};

// False for a finite y that is the root of no number of the dtype.
bool CanBeOutput(Number y, Slope slope, const FloatFormat& format) {
  if ((slope != Slope::kSqrt && slope != Slope::kRsqrt) || y == Number(0) || !IsFinite(y))
    return true;
  const Real input = format.Round(slope == Slope::kSqrt ? std::norm(y) : 1 / std::norm(y));
  return input != 0 && std::isfinite(input);
}

Definition Gradient(Number (*complex)(Number y), Real (*real)(Real y), Slope slope) {
  const auto formula = [=](const Operands& in) {
    if (in.IsInteger() || !CanBeOutput(in.x, slope, *in.format)) return Unspecified();
    const Number y = in.x, dy = in.y;
    Element result = in.is_complex ? ComplexResult(in, dy * complex(y))
                                   : Element{dy.real() * real(y.real()), Bound::kApproximate};
    if (!result.IsSpecified()) return result;
    if (slope == Slope::kTanh && IsFinite(result.value)) {
      const Real terms = std::abs(dy) * (1 + std::norm(y));
      result = WithExtraError(result, 2 * in.format->epsilon() * terms, *in.format);
    }
    // A kernel may let a zero gradient cancel an infinite slope.
    if (dy == Number(0) && !IsFinite(result.value)) return Either(result, Exactly(0));
    // An infinite gradient may meet a slope that has underflowed to zero.
    if (slope == Slope::kRsqrt && !IsFinite(dy)) return Either(result, Exactly(kNan));
    // Steps may overflow or underflow for a y that no real sigmoid or tanh gives.
    const bool is_output = std::abs(y) <= 1 && (slope == Slope::kTanh || y.real() >= 0);
    if ((slope != Slope::kSigmoid && slope != Slope::kTanh) || is_output) return result;
    if (std::max({std::norm(y), std::abs(dy * y), std::abs(dy * (1.0L - y))}) > in.format->max()) {
      return Either(result, in.is_complex ? ComplexResult(in, kNan) : InfinityOrNan());
    }
    return in.format->IsSubnormal(std::abs(dy * y)) ? Either(result, Exactly(0)) : result;
  };
  return Single([=](const Call& call) {
    if (call[0].shape != call[1].shape && call[0].elements.size() == call[1].elements.size()) {
      throw UnspecifiedCall("kernels may compare only the counts of elements");
    }
    Require(call[0].shape == call[1].shape, "a gradient does not broadcast");
    return Map(call, formula);
  });
}

template <typename Function>
Definition Gradient(Function function, Slope slope = Slope::kPower) {
  return Gradient(function, function, slope);
}

Real Conjugate(Real x) { return x; }
Number Conjugate(Number z) { return std::conj(z); }

Element SubOf(const Operands& in) { return BasicArithmetic(in, std::minus()); }

Element MaximumOf(const Operands& in) { return Larger({in.x}, {in.y}); }

Element MinimumOf(const Operands& in) { return Smaller({in.x}, {in.y}); }

Element Atan2Of(const Operands& in) {
  if (in.IsInteger()) return Unspecified();
  return Element{std::atan2(in.x.real(), in.y.real()), Bound::kApproximate};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

using judge::Number;

// Dividends at and around the multiples of a divisor, where the whole quotient steps.
void WholeDivisionCases(CaseSet& cases) {
  BinaryCases(cases);
  for (const judge::Real divisor : {0.1L, -3.0L}) {
    std::vector<Number> dividends;
    for (const judge::Real multiple : {1, -1, 7, -30, 1000}) {
      for (const Number value : ValuesAround(multiple * divisor, cases.dtype()))
        dividends.push_back(value);
    }
    AddAllPairs(cases, dividends, {divisor});
  }
}

// Bases near the unit circle with large exponents, and negative bases with almost whole exponents.
void PowerCases(CaseSet& cases) {
  BinaryCases(cases);
  AddAllPairs(cases, {0, 1, 2, 3}, {0, 5, 6, 30, 31, 32, 62, 63, 64, 65, 127});
  const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
  if (format == nullptr) return AddAllPairs(cases, {-1, -2, -3}, {0, 5, 6, 7, 15, 31, 63, 64, 65});
  const judge::Real large = 1 / format->epsilon();
  for (const judge::Real base : {1, -1}) {
    AddAllPairs(cases, ValuesAround(base, cases.dtype()), {0.5L, -101, large + 1, -8 * large});
  }
  AddAllPairs(cases, {-2, 0, 10}, ValuesAround(3, cases.dtype()));
}

// Outputs around those at which the slope is zero or infinite.
void OutputGradientCases(CaseSet& cases) {
  SameShapeCases(cases);
  for (const judge::Real y : {0, 1, -1})
    AddAllPairs(cases, ValuesAround(y, cases.dtype()), {1, -300});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs BinaryOps() {
  using Eigen::numext::conj;
  using Additive = Types<Unsigned, float, double, Complex>;
  using Multiplicative = Types<Unsigned, float, double, WideComplex>;
  using Divisible = Types<Int, Unsigned, double, WideComplex>;
  const PerElement divide([](auto x, auto y) { return Quotient(x, y); });
  const PerElement remainder([](auto x, auto y) { return Remainder(x, y); });
  const auto reciprocal_gradient = [](auto y, auto dy) { return -dy * conj(y * y); };
  const Check reciprocal_check =
      Judged(judge::Gradient([](auto y) { return -judge::Conjugate(y * y); }));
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
          .CheckedBy(Judged(judge::TruncatedQuotient), inputs::WholeDivisionCases),
      WholeQuotient(
          "FloorDiv", [](double q) { return std::floor(q); },
          [](auto x, auto y) { return FlooredQuotient(x, y); })
          .CheckedBy(Judged(judge::FlooredQuotient), inputs::WholeDivisionCases),
      Binary<OrderedTypes>("Mod", kRealArithmetic, remainder)
          .CheckedBy(Judged(judge::TruncatedRemainder), inputs::WholeDivisionCases),
      Binary<OrderedTypes>("TruncateMod", kRealArithmetic, remainder)
          .CheckedBy(Judged(judge::TruncatedRemainder), inputs::WholeDivisionCases),
      Binary<OrderedTypes>("FloorMod", kRealArithmetic,
                           PerElement([](auto x, auto y) { return FlooredRemainder(x, y); }))
          .CheckedBy(Judged(judge::FlooredRemainder), inputs::WholeDivisionCases),

      Binary<Divisible>("Pow", kArithmetic, PerElement([](auto x, auto y) { return Power(x, y); }))
          .CheckedBy(Judged(judge::Power), inputs::PowerCases),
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
          .CheckedBy(reciprocal_check, inputs::OutputGradientCases),
      Gradient("ReciprocalGrad", reciprocal_gradient)
          .CheckedBy(reciprocal_check, inputs::OutputGradientCases),
      Gradient("SqrtGrad", [](auto y, auto dy) { return 0.5L * dy / conj(y); })
          .CheckedBy(Judged(judge::Gradient([](auto y) { return 0.5L / judge::Conjugate(y); },
                                            judge::Slope::kSqrt)),
                     inputs::OutputGradientCases),
      Gradient("RsqrtGrad", [](auto y, auto dy) { return -0.5L * dy * conj(y * y * y); })
          .CheckedBy(
              Judged(judge::Gradient([](auto y) { return judge::Conjugate(y * y * y) / -2.0L; },
                                     judge::Slope::kRsqrt)),
              inputs::OutputGradientCases),
      Gradient("SigmoidGrad", [](auto y, auto dy) { return dy * y * (1.0L - y); })
          .CheckedBy(Judged(judge::Gradient([](auto y) { return y * (1.0L - y); },
                                            judge::Slope::kSigmoid)),
                     inputs::OutputGradientCases),
      Gradient("TanhGrad", [](auto y, auto dy) { return dy * ((1.0L - y) * (1.0L + y)); })
          .CheckedBy(
              Judged(judge::Gradient([](auto y) { return 1.0L - y * y; }, judge::Slope::kTanh)),
              inputs::OutputGradientCases),
  };
}

}  // namespace opcompat::kernels
