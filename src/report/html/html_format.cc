#include "report/html/html_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/escape.h"
#include "report/grouping.h"
#include "report/html/filter_bar.h"
#include "report/html/finding_list.h"
#include "report/html/html_page.h"
#include "report/summary.h"

namespace opcompat {
namespace {

constexpr std::string_view kReportStyle =
#include "report/html/report.css.inc"
    ;
constexpr std::string_view kReportScript =
#include "report/html/report.js.inc"
    ;

std::string LinesAsHtml(const std::vector<SectionLine>& lines) {
  if (lines.empty()) return "";
  std::string html = "<ul class=\"lines\">\n";
  for (const SectionLine& line : lines) {
    html += "<li>";
    if (!line.label.empty()) html += fmt::format("<strong>{}:</strong> ", EscapeHtml(line.label));
    html += EscapeHtml(line.text) + "</li>\n";
  }
  return html + "</ul>\n";
}

std::string HeatMapAsHtml(const SectionTable& table) {
  if (table.grid.row_count() == 0) return "";
  const std::string heading =
      table.heading.empty() ? "" : fmt::format("<h2>{}</h2>\n", EscapeHtml(table.heading));
  return fmt::format("<section class=\"heat-map\">\n{}{}</section>\n", heading, table.grid.Html());
}

// Returns a button for each state of a cell, and then one for each rule that has findings.
std::vector<FilterButton> FilterButtonsOf(const Report& report, const SectionContent& content) {
  std::vector<FilterButton> buttons;
  for (const SectionTable& table : content.tables) {
    for (const auto& [state, count] : table.grid.Legend()) {
      const auto same = std::ranges::find(buttons, state.symbol, &FilterButton::value);
      if (same == buttons.end()) {
        buttons.push_back({state.symbol, ToneClass(state.tone), count, state.word});
      } else {
        same->count += count;
      }
    }
  }
  for (const FindingRefs& group : GroupByRule(MostSevereFirst(report.findings))) {
    const Finding& worst = *group.front();
    buttons.push_back({worst.rule->id, ToneClass(ToneOf(worst)), group.size(), worst.rule->id});
  }
  return buttons;
}

}  // namespace

std::string FormatHtml(const Report& report, const RunOutcome& outcome, bool is_verbose) {
  const SectionContent content = report.Content();
  HtmlPage page{.title = DescribeOutcome(report.findings, outcome),
                .style = std::string(kReportStyle)};
  page.body = fmt::format("<header>\n<h1>{}</h1>\n<p class=\"faint\">{}</p>\n{}", page.title,
                          EscapeHtml(report.title), LinesAsHtml(content.answer));
  for (const std::string& note : report.notes) {
    page.body += fmt::format("<p class=\"faint\">{}</p>\n", EscapeHtml(note));
  }
  page.body += "</header>\n";

  std::string heat_maps;
  for (const SectionTable& table : content.tables) heat_maps += HeatMapAsHtml(table);
  // A handful of findings needs no search.
  constexpr std::size_t kMostWithoutFilters = 10;
  if (!heat_maps.empty() || report.findings.size() > kMostWithoutFilters) {
    AppendFilterBar(page, FilterButtonsOf(report, content));
    page.body += "<p id=\"nothing\" class=\"faint\" hidden>Nothing matches.</p>\n";
    page.script += kReportScript;
  }
  page.body +=
      heat_maps + FindingsAsHtml(report.findings, is_verbose) + LinesAsHtml(content.remarks);
  return ToHtml(page);
}

}  // namespace opcompat
