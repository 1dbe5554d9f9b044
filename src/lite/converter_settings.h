#pragma once

#include <string>
#include <string_view>

namespace opcompat {

// Returns the advice to convert with a setting that avoids a need of a builtin op, or "" if none is
// known. The need is a version, such as "version 12", or a key of release/lite_kernel.h.
std::string SettingThatAvoids(std::string_view op, std::string_view need);

}  // namespace opcompat
