#include "kernels/ops/special/special_function.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace opcompat::judge {

Element SpecialValue(const Operands& in, Real (*function)(Real, Real)) {
  if (in.IsInteger() || in.is_complex) return Unspecified();
  return WithConditioning({function(in.x.real(), in.y.real()), Bound::kSpecialFunction}, in,
                          [=](Number x, Number y) { return function(x.real(), y.real()); });
}

Formula SpecialFunction(Real (*function)(Real)) {
  return [=](const Operands& in) {
    if (in.IsInteger() || in.is_complex) return Unspecified();
    if (std::isnan(in.x.real())) return Exactly(kNan);
    return WithConditioning({function(in.x.real()), Bound::kSpecialFunction}, in,
                            [=](Number x, Number) { return function(x.real()); });
  };
}

Element OscillatingValue(const Operands& in, Real value, Real slope, Real swing) {
  if (in.IsInteger() || in.is_complex) return Unspecified();
  Element result{value, Bound::kSpecialFunction};
  if (!std::isfinite(value) || !IsFinite(in.x)) return result;
  const Real change = OperandError(*in.format) * std::abs(in.x.real()) * slope;
  return WithExtraError(std::move(result), std::min(change, swing), *in.format);
}

Formula OrNanAtInfinity(Formula formula) {
  return [formula = std::move(formula)](const Operands& in) {
    return std::isinf(in.x.real()) ? Either(formula(in), Exactly(kNan)) : formula(in);
  };
}

}  // namespace opcompat::judge
