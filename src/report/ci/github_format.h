#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"

namespace opcompat {

// Returns workflow commands that make GitHub Actions annotate the findings that are neither waived
// nor pre-existing.
std::string FormatGithub(const Report& report, Places& places);

}  // namespace opcompat
