#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// SARIF 2.1.0, within what GitHub code scanning keeps.
std::string FormatSarif(const Report& report, const RunOutcome& outcome, Places& places);

}  // namespace opcompat
