#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/palette.h"
#include "report/places.h"
#include "report/report.h"
#include "report/run_outcome.h"

namespace opcompat {

// What a format may need besides the report.
struct FormatContext {
  RunOutcome outcome;
  Palette palette;
  Places& places;
};

struct ReportFormat {
  std::string_view name;
  std::string (*write)(const Report&, const FormatContext&);
};

std::vector<std::string> ReportFormatNames();

// Throws, with the nearest name, if there is none.
const ReportFormat& GetReportFormat(std::string_view name);

}  // namespace opcompat
