#include "policy/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "base/text.h"
#include "policy/config.h"

namespace opcompat {
namespace {

constexpr Rule kWaiverExpired{
    .id = "waiver-expired",
    .severity = Severity::kWarning,
    .why = "The waiver's last day has passed, so the findings that it covered count again.",
    .example = "A waiver has 'expires = 2020-01-31'",
    .fix = "Mend what it covered and delete the waiver, or give it a later date.",
};

constexpr Rule kWaiverUnused{
    .id = "waiver-unused",
    .severity = Severity::kWarning,
    .why =
        "A waiver that matches nothing is misspelt or left over, and would hide the next real "
        "fault of its kind.",
    .example = "A waiver for 'attr-removed' on Foo stays after the attr was restored",
    .fix = "Delete the waiver, or correct its rule, op and subject.",
};

// Gives the ids of the rules that lost an error or a warning by being off.
std::set<std::string> ApplySeverities(const Config& config, Findings& findings) {
  std::set<std::string> silenced;
  Findings kept;
  kept.reserve(findings.size());
  for (Finding& finding : findings) {
    const auto setting = config.severities.find(finding.rule);
    const std::optional<Severity> severity =
        setting == config.severities.end() ? finding.severity : setting->second;
    if (severity) {
      finding.severity = *severity;
      kept.push_back(std::move(finding));
    } else if (finding.severity > Severity::kInfo && finding.IsLive()) {
      silenced.emplace(finding.rule->id);
    }
  }
  findings = std::move(kept);
  return silenced;
}

// Gives whether the waiver matched anything.
bool Waive(const Waiver& waiver, Findings& findings) {
  bool is_used = false;
  for (Finding& finding : findings) {
    if (!waiver.Covers(finding)) continue;
    is_used = true;
    if (!std::exchange(finding.waived, true)) finding.waiver_reason = waiver.reason;
  }
  return is_used;
}

bool CanTellIsUnused(const Waiver& waiver, const WaiverScope& scope) {
  return std::ranges::any_of(scope.rules,
                             [&](const Rule* rule) { return waiver.CoversRule(*rule); });
}

Finding ReportWaiver(const Rule& rule, const Waiver& waiver, std::string_view what_happened) {
  Finding finding = MakeFinding(
      rule, "", "", fmt::format("the waiver for {} {}", waiver.Describe(), what_happened),
      waiver.location);
  finding.values = {waiver.Describe()};
  return finding;
}

bool IsInherited(const Waiver& waiver, const WaiverScope& scope) {
  return std::ranges::any_of(scope.inherited, [&](const Waiver& old) {
    return old.rules == waiver.rules && old.ops == waiver.ops && old.subjects == waiver.subjects &&
           old.expires == waiver.expires;
  });
}

std::optional<Finding> ReportExpired(const Waiver& waiver, const WaiverScope& scope,
                                     const Findings& findings) {
  std::size_t uncovered = 0;
  bool uncovers_live = false;
  for (const Finding& finding : findings) {
    if (finding.waived || !waiver.Covers(finding)) continue;
    ++uncovered;
    uncovers_live = uncovers_live || finding.IsLive();
  }
  if (uncovered == 0 && !CanTellIsUnused(waiver, scope)) return std::nullopt;
  const std::chrono::year_month_day day = *waiver.expires;
  Finding finding = ReportWaiver(
      kWaiverExpired, waiver,
      fmt::format("expired after {:04}-{:02}-{:02} and {}", static_cast<int>(day.year()),
                  static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                  uncovered == 0 ? "matches no finding"
                                 : "no longer covers " + Count(uncovered, "finding")));
  finding.preexisting = !uncovers_live && IsInherited(waiver, scope);
  return finding;
}

}  // namespace

RuleList PolicyRules() {
  static constexpr std::array kRules{&kWaiverExpired, &kWaiverUnused};
  return kRules;
}

std::vector<std::string> ApplyPolicy(const Config& config, const WaiverScope& scope,
                                     std::chrono::year_month_day today, Findings& findings) {
  const std::set<std::string> silenced = ApplySeverities(config, findings);
  const auto has_expired = [&](const Waiver& waiver) {
    return waiver.expires && *waiver.expires < today;
  };
  Findings on_waivers;
  for (const Waiver& waiver : config.waivers) {
    if (has_expired(waiver) || Waive(waiver, findings) || !CanTellIsUnused(waiver, scope)) continue;
    on_waivers.push_back(ReportWaiver(kWaiverUnused, waiver, "matches no finding"));
    on_waivers.back().preexisting = IsInherited(waiver, scope);
  }
  for (const Waiver& waiver : config.waivers) {
    if (!has_expired(waiver)) continue;
    if (auto finding = ReportExpired(waiver, scope, findings)) on_waivers.push_back(*finding);
  }
  ApplySeverities(config, on_waivers);
  Append(findings, std::move(on_waivers));
  if (silenced.empty()) return {};
  return {fmt::format("Not shown, since {} turns them off: {}.", config.label,
                      JoinWithAnd({silenced.begin(), silenced.end()}))};
}

}  // namespace opcompat
