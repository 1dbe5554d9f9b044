#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "policy/waiver.h"
#include "registry/finding.h"

namespace opcompat {

struct Config;

RuleList PolicyRules();

// The context needed to report waivers that matched no finding. With the default value, no waiver
// is reported as unused.
struct WaiverScope {
  // The rules that the run applied to the whole project. Only waivers for these rules can be
  // reported as unused.
  std::vector<const Rule*> rules{};
  // The waivers that existed before the change being checked. If one of them is unused, its finding
  // is marked as pre-existing.
  std::vector<Waiver> inherited{};
};

// Applies the config's severities to `findings`, drops the findings of disabled rules, marks waived
// findings, and adds findings for expired and unused waivers. Returns notes for the report.
std::vector<std::string> ApplyPolicy(const Config& config, const WaiverScope& scope,
                                     std::chrono::year_month_day today, Findings& findings);

}  // namespace opcompat
