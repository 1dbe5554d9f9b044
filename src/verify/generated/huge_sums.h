#pragma once

#include <optional>
#include <set>
#include <string>

#include "verify/generated/consistency.h"

namespace opcompat {

// Runs the op's long sums with 2^24 terms, which is where a float accumulator stalls. Only
// outputs of dtype float are checked.
//
// The judge cannot hold so many elements. It judges the same sum at a few small lengths instead,
// and the first and last element of each output are extrapolated from those. A float sum that
// cannot be checked in this way adds to `remarks`.
std::optional<Fault> FindHugeSumFault(const OpUnderTest& tested, Backend* baseline,
                                      std::set<std::string>& remarks);

}  // namespace opcompat
