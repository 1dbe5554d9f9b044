#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"

namespace opcompat {

// Workflow commands that make GitHub Actions annotate the live findings.
std::string FormatGithub(const Report& report, Places& places);

}  // namespace opcompat
