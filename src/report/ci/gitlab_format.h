#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"

namespace opcompat {

// Returns a GitLab code quality report of the findings that are neither waived nor pre-existing.
std::string FormatGitlab(const Report& report, Places& places);

}  // namespace opcompat
