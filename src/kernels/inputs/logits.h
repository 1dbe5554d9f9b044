#pragma once

#include <functional>
#include <vector>

#include "kernels/inputs/case_set.h"

// Cases for the ops that take logits.
namespace opcompat::inputs {

using Logits = std::vector<judge::Number>;

// Rows with large, infinite and NaN logits, and rows whose differences or powers are out of range.
std::vector<Logits> HardLogits(pb::DataType dtype);

// Long rows of equal logits, and long rows in which the first outweighs each of the others.
void AddLongLogits(CaseSet& cases, const std::function<Sample(const Logits&)>& sample);

}  // namespace opcompat::inputs
