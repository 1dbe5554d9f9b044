#include <cmath>

#include "verify/judge/arithmetic.h"
#include "verify/judge/elementwise.h"

namespace opcompat::judge {
namespace {

bool DividesByIntegerZero(const Operands& in) { return in.IsInteger() && in.y == Number(0); }

// One of + - * /, which `function` computes on any kind of number.
template <typename Function>
Element BasicArithmetic(const Operands& in, Function function) {
  if (in.IsInteger()) return IntegerResult(function(IntegerOf(in.x), IntegerOf(in.y)), in.dtype);
  if (in.is_complex) return ComplexResult(in, function(in.x, in.y));
  return {function(in.x.real(), in.y.real()), Bound::kCorrectlyRounded};
}

Array Addition(const Call& call) {
  const Array &x = call[0], &y = call[1];
  if (x.dtype != pb::DT_STRING) {
    return Map(call, [](const Operands& in) { return BasicArithmetic(in, std::plus()); });
  }
  return Build(x.dtype, BroadcastShape(x.shape, y.shape), [&](const Index& index) {
    return Element{.text = x.BroadcastAt(index).text + y.BroadcastAt(index).text};
  });
}

Array BiasAddition(const Call& call) {
  const bool channels_first = call.node.String("data_format", "NHWC") == "NCHW";
  Require(call[0].rank() >= 2 && call[1].rank() == 1, "the ranks are wrong");
  const std::int64_t axis = channels_first ? 1 : call[0].rank() - 1;
  Require(call[1].shape[0] == call[0].shape[axis], "there must be one bias for each channel");
  Call aligned = call;
  aligned.inputs[1].shape.resize(call[0].rank() - axis, 1);
  return Addition(aligned);
}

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

}  // namespace

void DefineBinaryOps(Definitions& ops) {
  ops["Add"] = ops["AddV2"] = Single(Addition);
  ops["BiasAdd"] = Single(BiasAddition);
  ops["Sub"] = Elementwise([](const Operands& in) { return BasicArithmetic(in, std::minus()); });
  ops["Mul"] = Elementwise(Product);
  ops["Div"] = ops["RealDiv"] = Elementwise(Quotient);
  ops["TruncateDiv"] = Elementwise(TruncatedQuotient);
  ops["FloorDiv"] = Elementwise(FlooredQuotient);
  ops["Mod"] = ops["TruncateMod"] = Elementwise(TruncatedRemainder);
  ops["FloorMod"] = Elementwise(FlooredRemainder);
  ops["Pow"] = Elementwise(Power);
  ops["SquaredDifference"] = Elementwise(SquaredDistance);
  ops["Maximum"] = Elementwise([](const Operands& in) { return Larger({in.x}, {in.y}); });
  ops["Minimum"] = Elementwise([](const Operands& in) { return Smaller({in.x}, {in.y}); });
  ops["Atan2"] = Elementwise([](const Operands& in) {
    if (in.IsInteger()) return Unspecified();
    return Element{std::atan2(in.x.real(), in.y.real()), Bound::kApproximate};
  });

  ops["InvGrad"] = ops["ReciprocalGrad"] =
      Gradient([](Number y, Number dy) { return -dy * std::conj(y * y); });
  ops["SqrtGrad"] = Gradient([](Number y, Number dy) { return dy / (2.0L * std::conj(y)); });
  ops["RsqrtGrad"] =
      Gradient([](Number y, Number dy) { return -dy * std::conj(y * y * y) / 2.0L; });
  ops["SigmoidGrad"] = Gradient([](Number y, Number dy) { return dy * y * (1.0L - y); });
  ops["TanhGrad"] = Gradient([](Number y, Number dy) { return dy * (1.0L - y * y); }, true);
}

}  // namespace opcompat::judge
