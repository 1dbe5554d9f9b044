#include "policy/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>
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
    .fix = "Fix what it covered and delete the waiver, or give it a later date.",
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

// Applies the config's severities. Returns the ids of the disabled rules that would otherwise have
// reported an error or a warning.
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

// Finds the findings that a waiver covers without trying each pair, since there can be thousands
// of both.
class FindingIndex {
 public:
  explicit FindingIndex(Findings& findings) {
    for (Finding& finding : findings) {
      by_op_[finding.op].push_back(&finding);
      by_subject_[finding.subject].push_back(&finding);
    }
  }

  std::set<Finding*> CoveredBy(const Waiver& waiver) const {
    const bool goes_by_subject = waiver.ops.empty() && !waiver.subjects.empty();
    const std::vector<std::string> any{"*"};
    const std::vector<std::string>& globs =
        goes_by_subject ? waiver.subjects : (waiver.ops.empty() ? any : waiver.ops);
    const ByName& index = goes_by_subject ? by_subject_ : by_op_;
    std::set<Finding*> covered;
    for (const std::string& glob : globs) {
      const std::string prefix = glob.substr(0, glob.find_first_of("*?[\\"));
      const auto end = prefix == glob ? index.upper_bound(glob) : index.end();
      for (auto at = index.lower_bound(prefix); at != end && at->first.starts_with(prefix); ++at) {
        std::ranges::copy_if(at->second, std::inserter(covered, covered.end()),
                             [&](const Finding* finding) { return waiver.Covers(*finding); });
      }
    }
    return covered;
  }

 private:
  using ByName = std::map<std::string, std::vector<Finding*>>;

  ByName by_op_, by_subject_;
};

// Marks the findings that the waiver covers. Returns true if there were any.
bool Waive(const Waiver& waiver, const FindingIndex& index) {
  const std::set<Finding*> covered = index.CoveredBy(waiver);
  for (Finding* finding : covered) {
    if (!std::exchange(finding->waived, true)) finding->waiver_reason = waiver.reason;
  }
  return !covered.empty();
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

// Two waivers are the same if they differ only in their reason and their location.
auto IdentityOf(const Waiver& waiver) {
  return std::tuple(waiver.rules, waiver.ops, waiver.subjects, waiver.expires);
}

std::optional<Finding> ReportExpired(const Waiver& waiver, const WaiverScope& scope,
                                     const FindingIndex& index, bool is_inherited) {
  std::size_t uncovered = 0;
  bool uncovers_live = false;
  for (const Finding* finding : index.CoveredBy(waiver)) {
    if (finding->waived) continue;
    ++uncovered;
    uncovers_live = uncovers_live || finding->IsLive();
  }
  if (uncovered == 0 && !CanTellIsUnused(waiver, scope)) return std::nullopt;
  const std::chrono::year_month_day day = *waiver.expires;
  Finding finding = ReportWaiver(
      kWaiverExpired, waiver,
      fmt::format("expired after {:04}-{:02}-{:02} and {}", static_cast<int>(day.year()),
                  static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                  uncovered == 0 ? "matches no finding"
                                 : "no longer covers " + Count(uncovered, "finding")));
  finding.preexisting = !uncovers_live && is_inherited;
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
  const FindingIndex index(findings);
  std::set<decltype(IdentityOf(Waiver()))> inherited;
  for (const Waiver& waiver : scope.inherited) inherited.insert(IdentityOf(waiver));
  Findings on_waivers;
  for (const Waiver& waiver : config.waivers) {
    if (has_expired(waiver) || Waive(waiver, index) || !CanTellIsUnused(waiver, scope)) continue;
    on_waivers.push_back(ReportWaiver(kWaiverUnused, waiver, "matches no finding"));
    on_waivers.back().preexisting = inherited.contains(IdentityOf(waiver));
  }
  for (const Waiver& waiver : config.waivers) {
    if (!has_expired(waiver)) continue;
    if (auto finding = ReportExpired(waiver, scope, index, inherited.contains(IdentityOf(waiver))))
      on_waivers.push_back(*finding);
  }
  ApplySeverities(config, on_waivers);
  Append(findings, std::move(on_waivers));
  if (silenced.empty()) return {};
  return {fmt::format("Not shown, since {} turns them off: {}.", config.label,
                      JoinWithAnd({silenced.begin(), silenced.end()}))};
}

}  // namespace opcompat
