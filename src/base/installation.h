#pragma once

#include <string>
#include <string_view>

namespace opcompat {

// The file of the running program, with links resolved.
std::string ProgramPath();

// The path of a file that is installed beside the running program.
std::string SiblingProgram(std::string_view name);

// Returns the installed path of a file from the repository's data/ folder.
std::string BundledFile(std::string_view name);

}  // namespace opcompat
