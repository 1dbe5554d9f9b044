#include "kernels/judge/elementwise.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace opcompat::judge {
namespace {

constexpr Real kOperandRoundings = 4;

bool IsNegativeZero(Number value) { return value == Number(0) && std::signbit(value.real()); }

bool HasSubnormalPart(Number value, const FloatFormat& format) {
  return format.IsSubnormal(value.real()) || format.IsSubnormal(value.imag());
}

Element Apply(const Formula& formula, const Operands& in) {
  Element result = formula(in);
  if (in.IsInteger() || !result.IsSpecified()) return result;
  // Half is computed in float, where its subnormals are ordinary numbers.
  const bool may_be_flushed = in.dtype != pb::DT_HALF;
  if (may_be_flushed &&
      (HasSubnormalPart(in.x, *in.format) || HasSubnormalPart(in.y, *in.format))) {
    result.tolerated = ToleratedDeviation::kSubnormal;
  } else if (IsNegativeZero(in.x) || IsNegativeZero(in.y)) {
    Operands positive = in;
    positive.x += Number(0);
    positive.y += Number(0);
    if (formula(positive).value != result.value) result.tolerated = ToleratedDeviation::kSignOfZero;
  }
  return result;
}

}  // namespace

Array Map(const Call& call, const Formula& formula, std::optional<pb::DataType> output) {
  const Array& x = call[0];
  const Array* y = call.inputs.size() > 1 ? &call[1] : nullptr;
  Operands in{0, 0, x.dtype, FloatFormatOf(x.dtype), IsComplex(x.dtype)};
  const Shape shape = y != nullptr ? BroadcastShape(x.shape, y->shape) : x.shape;
  return Build(output.value_or(x.dtype), shape, [&](const Index& index) {
    in.x = x.BroadcastAt(index).value;
    if (y != nullptr) in.y = y->BroadcastAt(index).value;
    return Apply(formula, in);
  });
}

Definition Elementwise(Formula formula, std::optional<pb::DataType> output) {
  return Single([formula = std::move(formula), output](const Call& call) {
    return Map(call, formula, output);
  });
}

bool AreInRange(std::initializer_list<Number> steps, const FloatFormat& format) {
  return std::ranges::all_of(steps, [&](Number step) { return format.IsInRange(Magnitude(step)); });
}

Element ComplexResult(const Operands& in, Number value) {
  if (!AreInRange({std::norm(in.x), std::norm(in.y), std::norm(value)}, *in.format))
    return Unspecified();
  return {.value = value, .bound = Bound::kApproximate};
}

Element WithConditioning(Element result, const Operands& in,
                         const std::function<Number(Number, Number)>& function) {
  if (!result.IsSpecified() || !IsFinite(result.value) || !IsFinite(in.x) || !IsFinite(in.y)) {
    return result;
  }
  // Narrower dtypes are computed in float.
  const Real step = 1 + std::min(in.format->epsilon(), FloatFormatOf(pb::DT_FLOAT)->epsilon());
  Real change = Magnitude(function(in.x * step, in.y) - result.value);
  if (in.y != Number(0)) change += Magnitude(function(in.x, in.y * step) - result.value);
  if (!std::isfinite(change)) return Unspecified();
  result.roundings = kOperandRoundings;
  result.size = change / in.format->epsilon();
  return result;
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
