#pragma once

#include <string>
#include <vector>

namespace opcompat {

// Returns true for NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE, the forms of a compiler's -D option.
bool IsValidDefine(const std::string& define);
std::string DescribeInvalidDefine(const std::string& define);

// Returns the macro definitions that precede every file: the built-in ones, then `defines`. Throws
// if one of `defines` is invalid.
std::string MakePrelude(const std::vector<std::string>& defines);

}  // namespace opcompat
