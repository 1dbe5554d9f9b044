#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"

namespace opcompat {

FindingCounts::FindingCounts(const Findings& findings) {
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

std::string FindingCounts::Describe() const {
  std::vector<std::string> parts{Count(errors, "error"), Count(warnings, "warning"),
                                 Count(infos, "info")};
  if (waived > 0) parts.push_back(std::to_string(waived) + " waived");
  if (preexisting > 0) parts.push_back(std::to_string(preexisting) + " pre-existing");
  return Join(parts, ", ");
}

std::string DescribeOutcome(const Findings& findings, const RunOutcome& outcome) {
  const std::string_view failure = outcome.has_verdict ? " failed" : " has no verdict";
  return fmt::format("opcompat{}: {}", outcome.has_failed ? failure : "",
                     FindingCounts(findings).Describe());
}

FindingsByStatus::FindingsByStatus(const Findings& findings) {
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

FindingRefs MostSevereFirst(const Findings& findings) {
  FindingRefs sorted;
  sorted.reserve(findings.size());
  for (const Finding& finding : findings) sorted.push_back(&finding);
  std::ranges::stable_sort(sorted, std::greater(), [](const Finding* finding) {
    return std::pair(finding->IsLive(), finding->severity);
  });
  return sorted;
}

std::string Headline(const Finding& finding) {
  return finding.op.empty() ? finding.message : finding.op + ": " + finding.message;
}

std::string WhyNotCounted(const Finding& finding) {
  if (finding.waived) return "waived: " + finding.waiver_reason;
  return finding.preexisting ? "pre-existing" : "";
}

std::vector<Detail> AdviceOn(const Finding& finding) {
  std::vector<std::string> broken;
  if (!finding.backward) broken.emplace_back("old graphs on the new build");
  if (!finding.forward) broken.emplace_back("new graphs on old builds");
  std::vector<Detail> advice;
  if (!broken.empty()) advice.push_back({"breaks", Join(broken, ", and ")});
  if (finding.severity != Severity::kInfo) advice.push_back({"fix", std::string(finding.Fix())});
  return advice;
}

std::string Capitalize(std::string label) {
  if (!label.empty())
    label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
  return label;
}

std::string Clip(std::string_view text) {
  constexpr std::size_t kMostBytes = 1000;
  return Abbreviate(text, kMostBytes);
}

std::string DescribeCut(std::size_t count) {
  return fmt::format("{} did not fit. They are the least severe; --format json lists all.",
                     Count(count, "more finding"));
}

}  // namespace opcompat
