#pragma once

#include "kernels/inputs/case_set.h"

// The cases of CropAndResize and its two gradients, which crop the same boxes.
namespace opcompat::inputs {

void CropCases(CaseSet& cases);
void CropGradImageCases(CaseSet& cases);
void CropGradBoxesCases(CaseSet& cases);

}  // namespace opcompat::inputs
