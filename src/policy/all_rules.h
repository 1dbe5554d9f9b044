#pragma once

#include <string_view>
#include <vector>

#include "registry/finding.h"

namespace opcompat {

// Returns every rule, with related rules next to each other.
const std::vector<const Rule*>& AllRules();

// Returns null if no rule has this id.
const Rule* FindRule(std::string_view id);

// Returns "unknown rule 'ID'", followed by a suggestion of the nearest id.
std::string DescribeUnknownRule(std::string_view id);

}  // namespace opcompat
