#pragma once

#include <string>

#include "report/palette.h"
#include "report/report.h"

namespace opcompat {

// Returns the report for a person at a terminal. Its first screen always holds the counts and the
// notes. `is_verbose` lists every finding and every row of a table.
std::string FormatText(const Report& report, const Palette& palette, bool is_verbose);

}  // namespace opcompat
