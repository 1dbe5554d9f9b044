#pragma once

#include <string_view>
#include <vector>

#include "registry/finding.h"

namespace opcompat {

// The one list of rules, related ones together.
const std::vector<const Rule*>& AllRules();

// Null if there is none.
const Rule* FindRule(std::string_view id);

// "unknown rule 'ID'", with the nearest one.
std::string DescribeUnknownRule(std::string_view id);

}  // namespace opcompat
