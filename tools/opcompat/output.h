#pragma once

#include <string>
#include <string_view>

#include "report/palette.h"

namespace opcompat {

// Writes to a file, atomically, or to standard output for "" and "-".
void WriteOutput(const std::string& path, std::string_view bytes);

// Colour only if that output is a terminal and NO_COLOR is unset or empty.
Palette PaletteFor(const std::string& path);

}  // namespace opcompat
