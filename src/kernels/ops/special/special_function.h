#pragma once

#include <boost/math/policies/policy.hpp>
#include <string_view>

#include "kernels/core/elementwise.h"
#include "kernels/judge/elementwise.h"

// What the files of special functions have in common.
namespace opcompat {

// Makes Boost.Math return NaN, an infinity or its best effort, where it would throw.
using QuietPolicy = boost::math::policies::policy<
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::pole_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::evaluation_error<boost::math::policies::ignore_error>>;

}  // namespace opcompat

namespace opcompat::kernels {

// These functions extend to complex numbers, but neither Eigen nor TensorFlow computes that.
inline constexpr Domain kSpecialDomain{kFloats, kFloat8s | kComplexes, kFloatOrComplex.description};

template <Wide (*kFunction)(Wide)>
Tensors RunSpecialFunction(const KernelContext& context) {
  return {
      Store(Load<Wide>(context.inputs[0]).unaryExpr(kFunction), context.dtype(), context.shape())};
}

// The record of an op that applies `kFunction` to each element. `points` are its edges, poles and
// roots.
template <Wide (*kFunction)(Wide)>
OpSpec SpecialUnary(std::string_view name, judge::Formula formula,
                    std::vector<judge::Number> points) {
  return {name,
          Takes(kData).Gives(kData),
          kSpecialDomain,
          ShapeOfFirstInput,
          RunSpecialFunction<kFunction>,
          inputs::UnaryCasesAround(std::move(points)),
          Judged(std::move(formula))};
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

inline constexpr Real kRealEpsilon = std::numeric_limits<Real>::epsilon();

// The value of `function`, which is NaN outside its domain, with the bound that its conditioning
// calls for.
Element SpecialValue(const Operands& in, Real (*function)(Real, Real));
Formula SpecialFunction(Real (*function)(Real));

// For a function that oscillates, so that a step in its operand says nothing of its slope. `slope`
// and `swing` are the most that it changes for each unit of the operand, and in all.
Element OscillatingValue(const Operands& in, Real value, Real slope, Real swing);

// At an infinite operand, NaN is right too. TensorFlow names SciPy as its model for these
// functions, and SciPy does not take their limits.
Formula OrNanAtInfinity(Formula formula);

}  // namespace opcompat::judge
