#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"

namespace opcompat {

Tally::Tally(const Findings& findings) {
  for (const Finding& finding : findings) {
    if (!finding.IsLive()) {
      ++(finding.waived ? waived : preexisting);
    } else if (finding.severity == Severity::kError) {
      ++errors;
    } else {
      ++(finding.severity == Severity::kWarning ? warnings : infos);
    }
  }
}

std::string Tally::Describe() const {
  std::vector<std::string> parts{Count(errors, "error"), Count(warnings, "warning"),
                                 Count(infos, "info")};
  if (waived > 0) parts.push_back(std::to_string(waived) + " waived");
  if (preexisting > 0) parts.push_back(std::to_string(preexisting) + " pre-existing");
  return Join(parts, ", ");
}

std::string DescribeOutcome(const Findings& findings, const RunOutcome& outcome) {
  const std::string_view failure = outcome.has_verdict ? " failed" : " has no verdict";
  return fmt::format("opcompat{}: {}", outcome.has_failed ? failure : "",
                     Tally(findings).Describe());
}

FindingsByStanding::FindingsByStanding(const Findings& findings) {
  for (const Finding* finding : MostSevereFirst(findings)) {
    if (!finding->IsLive()) {
      (finding->waived ? waived : preexisting).push_back(finding);
    } else if (finding->severity == Severity::kError) {
      errors.push_back(finding);
    } else {
      (finding->severity == Severity::kWarning ? warnings : infos).push_back(finding);
    }
  }
}

std::vector<const Finding*> MostSevereFirst(const Findings& findings) {
  std::vector<const Finding*> sorted;
  sorted.reserve(findings.size());
  for (const Finding& finding : findings) sorted.push_back(&finding);
  std::ranges::stable_sort(sorted, std::greater(), [](const Finding* finding) {
    return std::pair(finding->IsLive(), finding->severity);
  });
  return sorted;
}

std::string_view WhomItBreaks(const Finding& finding) {
  if (finding.backward) return finding.forward ? "" : "new graphs on old builds";
  return finding.forward ? "old graphs on the new build"
                         : "old graphs on the new build, and new graphs on old builds";
}

std::string Headline(const Finding& finding) {
  return finding.op.empty() ? finding.message : finding.op + ": " + finding.message;
}

std::string DescribeExcuse(const Finding& finding) {
  if (finding.waived) return "waived: " + finding.waiver_reason;
  return finding.preexisting ? "pre-existing" : "";
}

std::vector<std::string> DetailsOf(const Finding& finding) {
  std::vector<std::string> details;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) details.push_back(fmt::format("{}: {}", label, text));
  };
  add("Breaks", WhomItBreaks(finding));
  if (finding.severity != Severity::kInfo) add("Fix", finding.Fix());
  if (!finding.IsLive()) details.push_back("Not counted, since it is " + DescribeExcuse(finding));
  return details;
}

std::string Clip(std::string_view text) {
  constexpr std::size_t kMostBytes = 1000;
  return Abbreviate(text, kMostBytes);
}

std::string DescribeCut(std::size_t count) {
  return fmt::format("{} did not fit, the least severe; --format json lists all.",
                     Count(count, "more finding"));
}

std::vector<std::vector<const Finding*>> GroupAlike(const std::vector<const Finding*>& findings) {
  std::vector<std::vector<const Finding*>> groups;
  std::map<std::pair<const Rule*, std::string_view>, std::size_t> positions;
  for (const Finding* finding : findings) {
    const auto [slot, is_first] =
        positions.try_emplace({finding->rule, finding->message}, groups.size());
    if (is_first) groups.emplace_back();
    groups[slot->second].push_back(finding);
  }
  return groups;
}

}  // namespace opcompat
