#include "kernels/inputs/random_inputs.h"

#include <cmath>
#include <utility>

#include "kernels/judge/definitions.h"

namespace opcompat::inputs {

Input UniformValues(CaseSet& cases, const Shape& shape, judge::Real low, judge::Real high) {
  std::vector<judge::Number> values(NumElements(shape));
  for (judge::Number& value : values) value = cases.random().Between(low, high);
  return Values(shape, std::move(values));
}

Input RandomPicks(CaseSet& cases, const Shape& shape, const std::vector<judge::Number>& choices) {
  std::vector<judge::Number> values(NumElements(shape));
  for (judge::Number& value : values) value = cases.random().Pick(choices);
  return Values(shape, std::move(values));
}

Input RandomIntegers(CaseSet& cases, const Shape& shape, std::int64_t low, std::int64_t high) {
  std::vector<judge::Number> values(NumElements(shape));
  for (judge::Number& value : values)
    value = static_cast<judge::Real>(cases.random().Whole(low, high));
  return Values(shape, std::move(values));
}

Input RandomRealOrComplex(CaseSet& cases, const Shape& shape) {
  const bool is_complex = judge::IsComplex(cases.dtype());
  std::vector<judge::Number> values(NumElements(shape));
  for (judge::Number& value : values) {
    value.real(cases.random().Between(-1, 1));
    if (is_complex) value.imag(cases.random().Between(-1, 1));
  }
  return Values(shape, std::move(values));
}

std::vector<judge::Number>& ListedValues(Input& input) {
  return std::get<std::vector<judge::Number>>(input.content);
}

Input ScaledBy(Input input, judge::Number factor) {
  for (judge::Number& value : ListedValues(input)) value *= factor;
  return input;
}

Input WithLeadingNan(Input input) {
  ListedValues(input).front() = judge::kNan;
  return input;
}

std::vector<judge::Real> ExtremeScales(const CaseSet& cases) {
  const int exponent = std::ilogb(judge::CoarserFormatOf(cases.node()).max()) * 5 / 8;
  return {std::ldexp(1.0L, exponent), std::ldexp(1.0L, -exponent)};
}

}  // namespace opcompat::inputs
