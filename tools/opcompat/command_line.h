#pragma once

#include "command.h"

namespace opcompat {

// Parses the command line and runs the command that it names. Throws for a usage error.
ExitCode RunCommandLine(int argc, char** argv);

}  // namespace opcompat
