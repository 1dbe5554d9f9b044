#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "policy/waiver.h"
#include "registry/finding.h"

namespace opcompat {

struct Config;

RuleList PolicyRules();

// What a run can tell about a waiver that matched nothing. By default, nothing.
struct WaiverScope {
  // The rules that the run applied to the whole project. Only their waivers can be called unused.
  std::vector<const Rule*> rules{};
  // The waivers from before the change under check. That one of them is unused is pre-existing.
  std::vector<Waiver> inherited{};
};

// Gives findings the config's severities, drops those of rules that are off, marks the waived ones
// and adds findings on expired and unused waivers. Gives sentences for the report's notes.
std::vector<std::string> ApplyPolicy(const Config& config, const WaiverScope& scope,
                                     std::chrono::year_month_day today, Findings& findings);

}  // namespace opcompat
