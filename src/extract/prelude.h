#pragma once

#include <string>
#include <vector>

namespace opcompat {

// NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE, as for a compiler's -D.
bool IsValidDefine(const std::string& define);
std::string DescribeInvalidDefine(const std::string& define);

// The macros that every file starts with: ours, then `defines`. Throws if one is not valid.
std::string MakePrelude(const std::vector<std::string>& defines);

}  // namespace opcompat
