#pragma once

#include <functional>
#include <initializer_list>
#include <optional>

#include "kernels/judge/arithmetic.h"
#include "kernels/judge/definitions.h"

namespace opcompat::judge {

// The inputs at one place. `y` is zero for a unary op.
struct Operands {
  Number x, y;
  pb::DataType dtype;
  // Null for integers and bools.
  const FloatFormat* format;
  bool is_complex;

  bool IsInteger() const { return format == nullptr; }
};

using Formula = std::function<Element(const Operands&)>;

// Applies `formula` to one input, or to two with broadcasting. Results that depend on a subnormal
// operand or on the sign of a zero are marked as tolerated. The output has the dtype of the inputs
// unless `output` is given.
Array Map(const Call& call, const Formula& formula, std::optional<pb::DataType> output = {});
Definition Elementwise(Formula formula, std::optional<pb::DataType> output = {});

// Whether every one of these steps of a computation neither overflows nor underflows.
bool AreInRange(std::initializer_list<Number> steps, const FloatFormat& format);

// A result of complex arithmetic. Kernels may square magnitudes on the way, and infinite parts
// follow no one convention, so it is open outside the range where neither matters.
Element ComplexResult(const Operands& in, Number value);

// Widens the bound of `result` to what rounding the operands a few times would do to `function`,
// which matters only where the problem is ill-conditioned.
Element WithConditioning(Element result, const Operands& in,
                         const std::function<Number(Number, Number)>& function);

// One of + - * /, which `function` computes on any kind of number.
template <typename Function>
Element BasicArithmetic(const Operands& in, Function function) {
  if (in.IsInteger()) return IntegerResult(function(IntegerOf(in.x), IntegerOf(in.y)), in.dtype);
  if (in.is_complex) return ComplexResult(in, function(in.x, in.y));
  return {function(in.x.real(), in.y.real()), Bound::kCorrectlyRounded};
}

Array Addition(const Call& call);

Definition Predicate(bool (*holds)(Real));

}  // namespace opcompat::judge
