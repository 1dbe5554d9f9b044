#pragma once

#include <string>

#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// A summary for a pull request, short enough for a GitHub comment. Errors and warnings are in view;
// other findings are folded away.
std::string FormatMarkdown(const Report& report, const RunOutcome& outcome);

}  // namespace opcompat
