#pragma once

#include <optional>
#include <span>

#include "verify/cross_dtype/dtype_probe.h"

namespace opcompat::cross_dtype {

// Compares calls in an integer dtype with the same calls in the dtype `other`. Their numbers must
// be small enough for both dtypes to hold them exactly. A result that is no whole number may be
// rounded either way, and one that the integer dtype cannot hold is not compared.
//
// An op that divides may round its inner steps too. If it does divide and the results are only a
// little apart, this returns nullopt.
std::optional<JobResult> CompareWholeNumbers(const DtypeProbe& probe, std::span<const OpCall> calls,
                                             pb::DataType other);

}  // namespace opcompat::cross_dtype
