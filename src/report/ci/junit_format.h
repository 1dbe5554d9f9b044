#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// JUnit XML with a test case for each finding. A live error fails, and so does whatever else fails
// the run; a waived or pre-existing finding is skipped.
std::string FormatJunit(const Report& report, const RunOutcome& outcome, Places& places);

}  // namespace opcompat
