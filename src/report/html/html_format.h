#pragma once

#include <string>

#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// One self-contained page with every finding and section.
std::string FormatHtml(const Report& report, const RunOutcome& outcome);

}  // namespace opcompat
