#pragma once

#include "kernels/inputs/case_set.h"

// The cases of the ops for non-max suppression.
namespace opcompat::inputs {

// For every version of NonMaxSuppression.
void SuppressionCases(CaseSet& cases);
// Those, and cases with a positive sigma.
void SoftSuppressionCases(CaseSet& cases);
void SuppressionWithOverlapsCases(CaseSet& cases);
void CombinedSuppressionCases(CaseSet& cases);

}  // namespace opcompat::inputs
