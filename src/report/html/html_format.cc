#include "report/html/html_format.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/escape.h"
#include "report/html/html_page.h"
#include "report/summary.h"

namespace opcompat {
namespace {

constexpr std::string_view kFindingsStyle = R"css(.findings { width: 100%; table-layout: fixed; }
.findings th:nth-child(1) { width: 6rem; }
.findings th:nth-child(2) { width: 22%; }
.findings th:nth-child(4) { width: 24%; }
summary h2 { display: inline; }
details { margin-top: 2rem; }
)css";

std::string_view SeverityClass(const Finding& finding) {
  if (!finding.IsLive()) return "muted";
  if (finding.severity == Severity::kError) return "bad";
  return finding.severity == Severity::kWarning ? "warn" : "note";
}

std::string HtmlFindingRow(const Finding& finding) {
  std::string details;
  for (const std::string& detail : DetailsOf(finding)) {
    details += fmt::format("<div class=\"faint\">{}</div>", EscapeHtml(detail));
  }
  return fmt::format(
      "<tr><td><span class=\"badge {}\">{}</span></td><td><code>{}</code></td><td>{}{}</td>"
      "<td><code title=\"{}\">{}</code><div class=\"faint\"><code>{}</code></div></td></tr>\n",
      SeverityClass(finding), SeverityName(finding.severity), EscapeHtml(finding.op),
      EscapeHtml(finding.message), details, EscapeHtml(finding.rule->why), finding.rule->id,
      EscapeHtml(ToString(finding.location)));
}

std::string HtmlFindings(std::string_view heading, const std::vector<const Finding*>& findings,
                         bool is_open) {
  if (findings.empty()) return "";
  std::string html = fmt::format(
      "<details{}><summary><h2>{} ({})</h2></summary>\n<table class=\"findings\">\n"
      "<thead><tr><th>Severity</th><th>Op</th><th>Finding</th><th>Rule and "
      "place</th></tr></thead>\n"
      "<tbody>\n",
      is_open ? " open" : "", heading, findings.size());
  for (const Finding* finding : findings) html += HtmlFindingRow(*finding);
  return html + "</tbody>\n</table>\n</details>\n";
}

std::string HtmlSections(const Report& report, bool first) {
  std::string html;
  for (const auto& section : report.sections) {
    if (section->ComesFirst() == first) html += section->Html();
  }
  return html;
}

}  // namespace

std::string FormatHtml(const Report& report, const RunOutcome& outcome) {
  const std::string heading = DescribeOutcome(report.findings, outcome);
  std::string body = fmt::format("<h1>{}</h1>\n<p>{}</p>\n", heading, EscapeHtml(report.title));
  for (const std::string& note : report.notes) {
    body += fmt::format("<p class=\"faint\">{}</p>\n", EscapeHtml(note));
  }
  const FindingsByStanding findings(report.findings);
  constexpr std::size_t kMostInfosInView = 50;
  body += HtmlSections(report, true) + HtmlFindings("Errors", findings.errors, true) +
          HtmlFindings("Warnings", findings.warnings, true) +
          HtmlFindings("Infos", findings.infos, findings.infos.size() <= kMostInfosInView) +
          HtmlFindings("Waived", findings.waived, false) +
          HtmlFindings("Pre-existing", findings.preexisting, false) + HtmlSections(report, false);
  return ToHtml({.title = heading, .body = body, .style = std::string(kFindingsStyle)});
}

}  // namespace opcompat
