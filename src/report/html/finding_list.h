#pragma once

#include <string>

#include "registry/finding.h"
#include "report/dtype_grid.h"

namespace opcompat {

// Returns the colour of the finding's severity, or grey if it is waived or pre-existing.
Tone ToneOf(const Finding& finding);

// Returns the lists of errors, warnings, infos, waived and pre-existing findings, for the body of
// a report's page.
std::string FindingsAsHtml(const Findings& findings, bool is_verbose);

}  // namespace opcompat
