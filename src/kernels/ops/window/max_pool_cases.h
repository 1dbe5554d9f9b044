#pragma once

#include "kernels/inputs/case_set.h"

// The cases of the max pools and of their gradients.
namespace opcompat::inputs {

Recipe MaxPoolCases(int spatial_axes);
Recipe MaxGradientCases(int spatial_axes);
Recipe SecondMaxGradientCases(int spatial_axes);
void PoolWithArgmaxCases(CaseSet& cases);
void ArgmaxGradientCases(CaseSet& cases);

}  // namespace opcompat::inputs
