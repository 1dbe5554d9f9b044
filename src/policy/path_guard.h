#pragma once

#include <string>
#include <string_view>

namespace opcompat {

// For a path that a pull request may have chosen: "a library" or "standard input or a device" if
// that is what it names, whether directly or through links, and otherwise "".
std::string_view HazardOfPath(const std::string& path);

}  // namespace opcompat
