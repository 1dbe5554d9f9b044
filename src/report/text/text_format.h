#pragma once

#include <string>

#include "report/palette.h"
#include "report/report.h"

namespace opcompat {

// The report for a person at a terminal.
std::string FormatText(const Report& report, const Palette& palette);

}  // namespace opcompat
