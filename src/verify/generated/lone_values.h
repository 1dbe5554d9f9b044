#pragma once

#include <span>
#include <vector>

#include "verify/generated/consistency.h"

namespace opcompat {

// Kernels have one loop for whole vector registers and another for the rest, and the two should
// agree. Runs up to `count` places of the long elementwise cases alone, and returns the faults:
// results that are wrong when alone, and results that differ from those in the vector.
std::vector<Fault> FindFaultsOfLoneValues(const OpUnderTest& tested,
                                          std::span<const inputs::Case> cases, int count);

}  // namespace opcompat
