#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "report/report.h"

namespace opcompat {

std::string FormatJson(const Report& report);

nlohmann::ordered_json ToJson(const Finding& finding);

// Indented, with a last newline. Bytes that are not UTF-8 become U+FFFD.
std::string DumpJson(const nlohmann::ordered_json& json);

}  // namespace opcompat
