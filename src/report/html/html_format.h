#pragma once

#include <string>

#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// Returns one self-contained page with every finding and table. Repeats are folded into groups
// unless `is_verbose` is set.
std::string FormatHtml(const Report& report, const RunOutcome& outcome, bool is_verbose);

}  // namespace opcompat
