#pragma once

#include <string>
#include <vector>

#include "extract/text/tokens.h"

namespace opcompat {

// Returns the distinct names that remain in a macro-expanded #if condition. Names that cannot
// affect the result, such as X in `1 || X`, are omitted.
std::vector<std::string> DecidingMacros(Tokens condition);

}  // namespace opcompat
