#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "commands/workspace.h"
#include "report/palette.h"

namespace opcompat {

// Writes to a file, atomically, or to standard output for "" and "-". The caller must have checked
// the path with the workspace's OutputGuard.
void WriteOutput(const std::string& path, std::string_view bytes);

// For a command with one output: asks the guard before and after `produce` runs, and then writes.
void ProduceOutput(Workspace& workspace, const std::string& path, OutputKind kind,
                   const std::function<std::string()>& produce);

// Colour only if that output is a terminal and NO_COLOR is unset or empty.
Palette PaletteFor(const std::string& path);

}  // namespace opcompat
