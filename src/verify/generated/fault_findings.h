#pragma once

#include <span>

#include "verify/generated/job.h"

namespace opcompat {

// Settles the cells of an op whose jobs have run, and makes one finding of each kind of fault,
// however many cases and dtypes show it. Shrinks the example on `backend`.
void ReportResults(Plan& plan, std::span<const JobResult> results, Backend& backend,
                   const VerifyOptions& options);

}  // namespace opcompat
