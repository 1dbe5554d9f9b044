#pragma once

#include <string>
#include <vector>

#include "extract/tokens.h"

namespace opcompat {

// The names left in an expanded #if condition, each once, but for those that cannot change its
// outcome, like the X of `1 || X`.
std::vector<std::string> DecidingMacros(Tokens condition);

}  // namespace opcompat
