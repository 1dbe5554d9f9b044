#pragma once

#include <cstdint>
#include <vector>

#include "kernels/inputs/case_set.h"

// Random inputs whose values are listed, so that a case can go on to change some of them.
namespace opcompat::inputs {

// Real numbers from `low` to `high`.
Input UniformValues(CaseSet& cases, const Shape& shape, judge::Real low, judge::Real high);
// Each element is one of `choices`.
Input RandomPicks(CaseSet& cases, const Shape& shape, const std::vector<judge::Number>& choices);
// Whole numbers from `low` to `high`, both included.
Input RandomIntegers(CaseSet& cases, const Shape& shape, std::int64_t low, std::int64_t high);
// Real parts between -1 and 1, and the same for imaginary parts if the op's first input is complex.
Input RandomRealOrComplex(CaseSet& cases, const Shape& shape);

// These take an input that lists its values, and not one that has a Fill or a tensor.
std::vector<judge::Number>& ListedValues(Input& input);
Input ScaledBy(Input input, judge::Number factor);
// Replaces the first element with NaN.
Input WithLeadingNan(Input input);

// A large and a small factor that the op's dtypes hold, but whose squares they do not.
std::vector<judge::Real> ExtremeScales(const CaseSet& cases);

}  // namespace opcompat::inputs
