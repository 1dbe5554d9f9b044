#pragma once

#include <string>

#include "registry/finding.h"

namespace opcompat {

// Describes a single rule in full, or several rules in one line each.
std::string RulesAsText(RuleList rules);

std::string RulesAsJson(RuleList rules);

// The page docs/rules.md.
std::string RulesAsMarkdown(RuleList rules);

}  // namespace opcompat
