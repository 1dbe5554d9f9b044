#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "history/timeline.h"
#include "report/palette.h"

// What `show` prints.
namespace opcompat {

std::string TimelineAsText(const Timeline& timeline, const Palette& palette);

nlohmann::ordered_json TimelineAsJson(const Timeline& timeline);

}  // namespace opcompat
