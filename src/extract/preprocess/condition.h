#pragma once

#include <string>
#include <vector>

#include "extract/text/tokens.h"

namespace opcompat {

// Returns the distinct names that remain in a macro-expanded #if condition. Names that cannot
// affect the result, such as X in `1 || X`, are omitted.
std::vector<std::string> DecidingMacros(Tokens condition);

// Returns the -D values that are likely to give such a condition its other result, each NAME or
// NAME=VALUE. VALUE is that very word if the macro is part of a calculation.
std::vector<std::string> DefinesThatInvert(Tokens condition);

}  // namespace opcompat
