#pragma once

#include <optional>

#include "verify/cross_dtype/dtype_probe.h"

// The ways in which the kernels of one op are compared with each other.
namespace opcompat::cross_dtype {

// Returns whether the op is elementwise: in at least half of its dtypes, a long vector gives what
// its elements give one at a time. If so, the other dtypes are at fault. Agreeing with itself earns
// no dtype a pass.
bool CompareWithElementsAlone(DtypeProbe& probe);

// Compares the results in `dtype` with those in `other`, which is at least as wide. Returns nullopt
// if they differ in a way that may be right.
std::optional<JobResult> CompareDtypes(const DtypeProbe& probe, pb::DataType dtype,
                                       pb::DataType other);

// Finds a double kernel that computes in float, which agrees with every narrower dtype.
void CheckPrecisionOfDouble(DtypeProbe& probe);

// Returns the result's fault of the kind kWrongResult, or null.
const Fault* FindWrongResult(const JobResult& result);

}  // namespace opcompat::cross_dtype
