#pragma once

#include <memory>
#include <vector>

#include "command.h"

namespace opcompat {

// Returns the commands in the order in which --help lists them.
std::vector<std::unique_ptr<Command>> AllCommands();

}  // namespace opcompat
