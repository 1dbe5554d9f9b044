#pragma once

#include <string>

#include "registry/finding.h"

namespace opcompat {

// One rule in full, or a line for each of many.
std::string RulesAsText(RuleList rules);

std::string RulesAsJson(RuleList rules);

// The page docs/rules.md.
std::string RulesAsMarkdown(RuleList rules);

}  // namespace opcompat
