#pragma once

#include <string>

#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// Returns a summary for a pull request, short enough for a GitHub comment. Errors and warnings are
// shown, and other findings are folded. `is_verbose` turns off the grouping of repeats.
std::string FormatMarkdown(const Report& report, const RunOutcome& outcome, bool is_verbose);

}  // namespace opcompat
