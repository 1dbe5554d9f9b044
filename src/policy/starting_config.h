#pragma once

#include <string>
#include <vector>

#include "policy/config.h"

namespace opcompat {

// Returns the text of a new opcompat.toml. The paths are relative to its folder. An empty path
// produces a commented-out setting.
std::string StartingConfig(const std::vector<std::string>& ops, const std::string& history);

// Returns a [cpp] table to append to that text. It has the C++ settings of `config`, or
// commented-out examples if there are none.
std::string CppTable(const Config& config);

}  // namespace opcompat
