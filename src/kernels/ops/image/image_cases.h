#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/inputs/case_set.h"

// Inputs that the image ops share.
namespace opcompat::inputs {

// Images of `shape` with hard values for `dtype`: its edges, values of every magnitude, values so
// large that the sum or the difference of two neighbours overflows, and an infinity that must not
// spread.
std::vector<Input> HardImages(pb::DataType dtype, const Shape& shape);

// Gives a call in which the op adds up all pixels of one plane, each of which is `term`.
using PlaneSum = std::function<Sample(std::int64_t height, std::int64_t width, judge::Real term)>;

// Long sums down the rows and along the columns.
void AddPlaneSums(CaseSet& cases, const PlaneSum& sample);

}  // namespace opcompat::inputs
