#pragma once

#include <string>

#include "history/lite_history.h"

// What `show tflite:OP` prints.
namespace opcompat {

std::string LiteTimelineAsText(const LiteTimeline& timeline);

std::string LiteTimelineAsJson(const LiteTimeline& timeline);

}  // namespace opcompat
