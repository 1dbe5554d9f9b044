#pragma once

#include <string>

#include "policy/config.h"

namespace opcompat {

// The text of a first opcompat.toml. The paths are from its folder; an empty one is left out.
std::string StartingConfig(const std::string& ops, const std::string& history);

// A [cpp] table to go after it, with the C++ settings of `config`, or with examples.
std::string CppTable(const Config& config);

}  // namespace opcompat
