#pragma once

#include <string>

#include "report/ci/places.h"
#include "report/report.h"

namespace opcompat {

// A GitLab code quality report of the live findings.
std::string FormatGitlab(const Report& report, Places& places);

}  // namespace opcompat
