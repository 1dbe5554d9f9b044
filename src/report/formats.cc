#include "report/formats.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "report/ci/github_format.h"
#include "report/ci/gitlab_format.h"
#include "report/ci/junit_format.h"
#include "report/ci/sarif_format.h"
#include "report/html/html_format.h"
#include "report/json_format.h"
#include "report/markdown_format.h"
#include "report/text/text_format.h"

namespace opcompat {
namespace {

Report WithoutBackground(Report report, const FormatContext& with) {
  if (with.is_verbose) return report;
  const std::size_t left_out = std::erase_if(report.findings, [&](const Finding& finding) {
    return report.background.contains({finding.op, finding.message});
  });
  if (left_out > 0) {
    report.notes.insert(
        report.notes.begin(),
        fmt::format("Left out, as not deciding the answer: {}. --verbose lists all.",
                    Count(left_out, "finding")));
  }
  return report;
}

constexpr auto kReportFormats = std::to_array<ReportFormat>({
    {"text",
     [](auto& report, auto& with) {
       return FormatText(WithoutBackground(report, with), with.palette, with.is_verbose);
     }},
    {"json", [](auto& report, auto& /*with*/) { return FormatJson(report); }},
    {"markdown",
     [](auto& report, auto& with) {
       return FormatMarkdown(WithoutBackground(report, with), with.outcome, with.is_verbose);
     }},
    {"html",
     [](auto& report, auto& with) { return FormatHtml(report, with.outcome, with.is_verbose); }},
    {"sarif",
     [](auto& report, auto& with) { return FormatSarif(report, with.outcome, with.places); }},
    {"github", [](auto& report, auto& with) { return FormatGithub(report, with.places); }},
    {"gitlab", [](auto& report, auto& with) { return FormatGitlab(report, with.places); }},
    {"junit",
     [](auto& report, auto& with) { return FormatJunit(report, with.outcome, with.places); }},
});

}  // namespace

std::vector<std::string> ReportFormatNames() {
  std::vector<std::string> names;
  names.reserve(kReportFormats.size());
  for (const ReportFormat& format : kReportFormats) names.emplace_back(format.name);
  return names;
}

const ReportFormat& GetReportFormat(std::string_view name) {
  const auto* found = std::ranges::find(kReportFormats, name, &ReportFormat::name);
  if (found != kReportFormats.end()) return *found;
  const std::vector<std::string> names = ReportFormatNames();
  const std::string nearest = DidYouMean(name, names);
  throw Error("unknown format '{}'{}", name,
              nearest.empty() ? "; there are " + JoinWithAnd(names) : nearest);
}

}  // namespace opcompat
