#pragma once

#include <string>

namespace opcompat {

// The text of a first opcompat.toml. The paths are from its folder; an empty one is left out.
std::string StartingConfig(const std::string& ops, const std::string& history);

}  // namespace opcompat
