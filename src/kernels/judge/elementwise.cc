#include "kernels/judge/elementwise.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace opcompat::judge {
namespace {

constexpr Real kOperandRoundings = 4;

// Half and float8 are computed in float, where their subnormals are ordinary numbers.
bool MayBeFlushed(Real part, const FloatFormat& format) {
  return format.IsSubnormal(part) && format.min_normal() <= std::numeric_limits<float>::min();
}

bool MayBeFlushed(Number value, const FloatFormat& format) {
  return MayBeFlushed(value.real(), format) || MayBeFlushed(value.imag(), format);
}

bool HasNegativeZero(Number value) {
  return (value.real() == 0 && std::signbit(value.real())) ||
         (value.imag() == 0 && std::signbit(value.imag()));
}

// What a kernel may take an operand for, starting with the operand itself.
std::vector<Number> ReadingsOf(Number value, const FloatFormat& format) {
  const auto flushed = [&](Real part) { return MayBeFlushed(part, format) ? part * 0 : part; };
  std::vector<Number> readings{value};
  if (MayBeFlushed(value, format))
    readings.emplace_back(flushed(value.real()), flushed(value.imag()));
  if (HasNegativeZero(readings.back())) readings.push_back(readings.back() + Number(0));
  return readings;
}

Element Apply(const Formula& formula, const Operands& in) {
  Element result = formula(in);
  if (in.IsInteger() || !result.IsSpecified()) return result;
  const FloatFormat& format = *in.format;
  const bool has_subnormal =
      MayBeFlushed(in.x, format) || MayBeFlushed(in.y, format) || MayBeFlushed(in.z, format);
  if (!has_subnormal && !HasNegativeZero(in.x) && !HasNegativeZero(in.y) &&
      !HasNegativeZero(in.z)) {
    return result;
  }
  const ToleratedDeviation deviation =
      has_subnormal ? ToleratedDeviation::kSubnormal : ToleratedDeviation::kSignOfZero;
  bool is_as_given = true;
  for (const Number x : ReadingsOf(in.x, format)) {
    for (const Number y : ReadingsOf(in.y, format)) {
      for (const Number z : ReadingsOf(in.z, format)) {
        if (std::exchange(is_as_given, false)) continue;
        Element other = formula({x, y, in.dtype, in.format, in.is_complex, z});
        const bool are_nan = std::isnan(other.real()) && std::isnan(result.real());
        if (!has_subnormal && (are_nan || other.value == result.value)) continue;
        result = Either(std::move(result), std::move(other), deviation);
      }
    }
  }
  return result;
}

Array MapInputs(const Call& call, std::size_t count, const Formula& formula, pb::DataType output) {
  const Array& x = call[0];
  Operands in{0, 0, x.dtype, FloatFormatOf(x.dtype), IsComplex(x.dtype)};
  Shape shape = x.shape;
  for (std::size_t input = 1; input < count; ++input)
    shape = BroadcastShape(shape, call[input].shape);
  return Build(output, shape, [&](const Index& index) {
    in.x = x.BroadcastAt(index).value;
    if (count > 1) in.y = call[1].BroadcastAt(index).value;
    if (count > 2) in.z = call[2].BroadcastAt(index).value;
    return Apply(formula, in);
  });
}

// Any complex number with a part that is infinite or NaN.
const Element& NotFiniteComplex() {
  static const Element kChoices = [] {
    Element choices = Exactly({kNan, kNan});
    for (const Real part : {kInfinity, -kInfinity, kNan}) {
      for (const Number value : {Number(part, 0), Number(0, part)}) {
        choices = Either(choices, {value, Bound::kApproximate, 1, kInfinity});
      }
    }
    return choices;
  }();
  return kChoices;
}

// How far `function` moves from `value` if its operand is scaled by one rounding error. At the edge
// of a domain, the operand is moved inwards.
Real ChangeOf(const std::function<Number(Real)>& function, Number value, Real epsilon) {
  for (const Real scale : {1 + epsilon, 1 - epsilon}) {
    const Real change = Magnitude(function(scale) - value);
    if (std::isfinite(change)) return change;
  }
  return 0;
}

}  // namespace

Array Map(const Call& call, const Formula& formula, std::optional<pb::DataType> output) {
  return MapInputs(call, std::min<std::size_t>(call.inputs.size(), 2), formula,
                   output.value_or(call[0].dtype));
}

Array MapTernary(const Call& call, const Formula& formula) {
  return MapInputs(call, 3, formula, call[0].dtype);
}

Definition Elementwise(Formula formula, std::optional<pb::DataType> output) {
  return Single([formula = std::move(formula), output](const Call& call) {
    return Map(call, formula, output);
  });
}

Element InfinityOrNan() {
  static const Element kChoices =
      Either(Either(Exactly(kNan), Exactly(kInfinity)), Exactly(-kInfinity));
  return kChoices;
}

Element ComplexResult(const Operands& in, Number value) {
  if (!IsFinite(in.x) || !IsFinite(in.y)) return Unspecified();
  Element result{.value = value, .bound = Bound::kApproximate};
  const Real modulus = Magnitude(value), tiny = in.format->min_normal();
  if (!(modulus <= in.format->max())) return Either(std::move(result), NotFiniteComplex());
  // A part, or a term of one, may be flushed although the modulus is not subnormal.
  if (modulus >= tiny && modulus * in.format->epsilon() < tiny) {
    return WithExtraError(std::move(result), 4 * tiny, *in.format);
  }
  return result;
}

Element WithExtraError(Element result, Real error, const FloatFormat& format) {
  result.size = (result.roundings * result.size + error / format.epsilon()) / kOperandRoundings;
  result.roundings = kOperandRoundings;
  return result;
}

Real OperandError(const FloatFormat& format) { return kOperandRoundings * WorkingEpsilon(format); }

Element WithConditioning(Element result, const Operands& in,
                         const std::function<Number(Number, Number)>& function) {
  if (!result.IsSpecified() || !IsFinite(result.value) || !IsFinite(in.x) || !IsFinite(in.y)) {
    return result;
  }
  const Real epsilon = OperandError(*in.format) / kOperandRoundings;
  Real change =
      ChangeOf([&](Real scale) { return function(in.x * scale, in.y); }, result.value, epsilon);
  if (in.y != Number(0)) {
    change +=
        ChangeOf([&](Real scale) { return function(in.x, in.y * scale); }, result.value, epsilon);
  }
  return WithExtraError(std::move(result), kOperandRoundings * change, *in.format);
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

Definition Predicate(bool (*holds)(Real)) {
  return Elementwise([=](const Operands& in) { return Boolean(holds(in.x.real())); }, pb::DT_BOOL);
}

}  // namespace opcompat::judge
