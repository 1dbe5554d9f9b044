#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// Returns JUnit XML with a test case for each finding. A waived or pre-existing finding is a
// skipped case. Any other error is a failed case, and so is anything else that fails the run.
std::string FormatJunit(const Report& report, const RunOutcome& outcome, Places& places);

}  // namespace opcompat
