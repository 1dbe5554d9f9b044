#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// Returns SARIF 2.1.0 that stays within the limits of GitHub code scanning.
std::string FormatSarif(const Report& report, const RunOutcome& outcome, Places& places);

}  // namespace opcompat
