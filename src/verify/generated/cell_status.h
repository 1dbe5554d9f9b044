#pragma once

#include <span>

#include "verify/generated/job.h"

namespace opcompat {

// Gives each cell that has jobs its status, its largest error and its reason.
void SetCellStatuses(Plan& plan, std::span<const JobResult> results, const VerifyOptions& options);

// Whether refusals are no fault of the op's kernels: a runtime refuses an op that was deprecated
// before its own graph version.
bool MayRefuseAsDeprecated(const Plan& plan, const VerifyOptions& options);

}  // namespace opcompat
