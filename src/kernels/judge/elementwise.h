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
  // The third input, for MapTernary.
  Number z{};

  bool IsInteger() const { return format == nullptr; }
};

using Formula = std::function<Element(const Operands&)>;

// Applies `formula` to one input, or to two with broadcasting. A subnormal operand may also count
// as zero, and a negative zero as a positive one. The output has the dtype of the inputs unless
// `output` is given.
Array Map(const Call& call, const Formula& formula, std::optional<pb::DataType> output = {});
Definition Elementwise(Formula formula, std::optional<pb::DataType> output = {});
// The same for three inputs.
Array MapTernary(const Call& call, const Formula& formula);

// The result at a pole: either infinity, or NaN.
Element InfinityOrNan();

// A result of complex arithmetic. If its modulus overflows, any number with an infinite or NaN part
// is right too. It is unspecified if an operand is not finite, for which there is no one
// convention.
Element ComplexResult(const Operands& in, Number value);

// Adds the absolute `error` to what the `roundings` and `size` of `result` allow.
Element WithExtraError(Element result, Real error, const FloatFormat& format);

// The relative error of rounding an operand a few times, in the precision that kernels compute in.
Real OperandError(const FloatFormat& format);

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
