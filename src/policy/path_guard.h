#pragma once

#include <string>
#include <string_view>

namespace opcompat {

// Checks a path that an untrusted pull request may have chosen. Returns "a library" or "standard
// input or a device" if the path refers to one, directly or through links. Otherwise returns "".
std::string_view HazardOfPath(const std::string& path);

}  // namespace opcompat
