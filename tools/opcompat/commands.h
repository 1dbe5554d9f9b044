#pragma once

#include <memory>
#include <vector>

#include "command.h"

namespace opcompat {

// In the order of the help.
std::vector<std::unique_ptr<Command>> AllCommands();

}  // namespace opcompat
