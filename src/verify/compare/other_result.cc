#include "verify/compare/other_result.h"

#include <algorithm>
#include <cmath>

#include "kernels/variables.h"

namespace opcompat {
namespace {

using judge::Real;

constexpr Real kElementwiseRoundings = 8, kOtherRoundings = 32;
constexpr Real kSensitivityFactor = 4;
// In bfloat16, that many roundings would let a result be off by a quarter.
constexpr Real kLargestRelativeError = 1.0L / 16;

void WidenBounds(const Tensor& moved, judge::Array& expected) {
  if (moved.dtype == pb::DT_STRING) return;
  for (std::int64_t offset = 0; offset < std::ssize(expected.elements); ++offset) {
    judge::Element& element = expected.elements[offset];
    const Real distance = judge::Magnitude(judge::Load(moved, offset) - element.value);
    if (distance == 0) continue;
    if (!IsInexact(expected.dtype) || !std::isfinite(distance)) {
      element.bound = judge::Bound::kUnspecified;
      continue;
    }
    const Real rounding = judge::FloatFormatOf(expected.dtype)->epsilon() * element.size;
    element.roundings = std::max(element.roundings,
                                 kElementwiseRoundings + kSensitivityFactor * distance / rounding);
  }
}

}  // namespace

bool IsInexact(pb::DataType dtype) {
  return KindOf(dtype) == DtypeKind::kFloat || KindOf(dtype) == DtypeKind::kComplex;
}

Real CoarsestEpsilon(const std::vector<pb::DataType>& dtypes) {
  Real epsilon = 0;
  for (const pb::DataType dtype : dtypes) {
    if (IsInexact(dtype)) epsilon = std::max(epsilon, judge::FloatFormatOf(dtype)->epsilon());
  }
  return epsilon;
}

Real CoarsestEpsilon(const OpNode& node) {
  return std::max(CoarsestEpsilon(CallInputDtypes(node)), CoarsestEpsilon(CallResultDtypes(node)));
}

judge::Array ExpectedFrom(const Tensor& result, pb::DataType dtype, Real epsilon,
                          bool is_elementwise) {
  judge::Array array = judge::ArrayOf(result);
  array.dtype = dtype;
  if (!IsInexact(dtype)) return array;
  const judge::FloatFormat& format = *judge::FloatFormatOf(dtype);
  Real largest = 0;
  for (judge::Element& element : array.elements) {
    const bool is_in_range = judge::Magnitude(element.value) <= format.max();
    element.bound = is_in_range ? judge::Bound::kSpecialFunction : judge::Bound::kUnspecified;
    if (is_in_range) largest = std::max(largest, judge::Magnitude(element.value));
  }
  for (judge::Element& element : array.elements) {
    // Near a zero of the function, steps of an ordinary size have cancelled.
    const Real own = std::max(judge::Magnitude(element.value), std::min<Real>(largest, 1));
    element.size = std::max(is_elementwise ? own : largest, format.min_normal());
    const Real error = (is_elementwise ? kElementwiseRoundings : kOtherRoundings) * epsilon;
    element.roundings =
        std::min(error, std::max(kLargestRelativeError, kElementwiseRoundings * epsilon)) /
        format.epsilon();
  }
  return array;
}

void Perturb(std::vector<Tensor>& inputs, Real epsilon, inputs::Random& random) {
  const auto perturb = [&](Real part) {
    const Real size = epsilon * random.Between(0.5L, 1.5L);
    return part * (random.Whole(0, 1) == 0 ? 1 - size : 1 + size);
  };
  for (Tensor& input : inputs) {
    for (std::int64_t offset = 0; IsInexact(input.dtype) && offset < input.size(); ++offset) {
      const judge::Number value = judge::Load(input, offset);
      judge::Store(input, offset, {perturb(value.real()), perturb(value.imag())});
    }
  }
}

bool AllowFor(const std::vector<Tensor>& moved, judge::Expectation& expectation) {
  if (!std::ranges::equal(moved, expectation.outputs, {}, &Tensor::shape, &judge::Array::shape))
    return false;
  for (std::size_t output = 0; output < moved.size(); ++output)
    WidenBounds(moved[output], expectation.outputs[output]);
  return true;
}

}  // namespace opcompat
