#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/ci/places.h"
#include "report/palette.h"
#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// What a format may need besides the report.
struct FormatContext {
  RunOutcome outcome;
  Palette palette;
  Places& places;
  // --verbose: list every finding in full instead of grouping repeats.
  bool is_verbose = false;
};

struct ReportFormat {
  std::string_view name;
  std::string (*write)(const Report&, const FormatContext&);
};

std::vector<std::string> ReportFormatNames();

// Throws if there is no such format, and suggests the nearest name.
const ReportFormat& GetReportFormat(std::string_view name);

}  // namespace opcompat
