#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "report/changelog/formats.h"
#include "report/changelog/grid.h"
#include "report/changelog/headings.h"
#include "report/changelog/notes.h"
#include "report/changelog/skipped_commits.h"
#include "report/escape.h"
#include "report/html/filter_bar.h"
#include "report/html/html_page.h"

namespace opcompat {
namespace {

constexpr std::string_view kChangelogStyle =
#include "report/changelog/changelog.css.inc"
    ;
constexpr std::string_view kChangelogScript =
#include "report/changelog/changelog.js.inc"
    ;

std::string NoteAsHtml(const Note& note) {
  std::vector<std::string> dtypes(note.dtypes.size());
  std::ranges::transform(note.dtypes, dtypes.begin(), DtypeLabel);
  std::string html = dtypes.empty()
                         ? "<li>"
                         : fmt::format("<li data-dtypes=\"{}\">", EscapeHtml(Join(dtypes, ",")));
  if (!note.label.empty()) html += fmt::format("<b class=\"what\">{}</b> ", note.label.Html());
  html += "<span class=\"ops\">";
  for (const std::string& op : note.ops) {
    html += fmt::format("<code class=\"op\">{}</code> ", EscapeHtml(op));
  }
  html += "</span>";
  if (!note.text.empty()) html += fmt::format("<span class=\"what\">{}</span>", note.text.Html());
  return html + "</li>\n";
}

std::string SectionAsHtml(const NoteSection& section, std::string_view heading_tag) {
  const Topic& topic = *section.topic;
  std::string html = fmt::format(
      "<section data-topic=\"{0}\" style=\"--tone: var(--{1})\">\n<{2} class=\"topic\">{3}</{2}>\n",
      topic.id, topic.tone, heading_tag, topic.heading);
  for (const NoteGroup& group : section.groups) {
    html += "<div class=\"group\">";
    if (group.kind != nullptr) {
      html += fmt::format("<p><b>{}.</b> {}</p>", group.kind->heading, group.kind->advice);
    }
    html += "<ul>\n";
    for (const Note& note : group.notes) html += NoteAsHtml(note);
    html += "</ul></div>\n";
  }
  return html + "</section>\n";
}

std::string StepsAsHtml(const Changelog& changelog) {
  const bool has_headings = HasStepHeadings(changelog);
  std::string html;
  for (auto step = changelog.steps.rbegin(); step != changelog.steps.rend(); ++step) {
    html += "<article>\n";
    if (has_headings) {
      html += fmt::format("<h2 class=\"step\">{}</h2>\n", HeadingOf(*step).Html());
      if (step->changes.empty())
        html += fmt::format("<p class=\"faint\">{}</p>\n", kNothingChanged);
    }
    for (const NoteSection& section : WriteNotes(*step)) {
      html += SectionAsHtml(section, has_headings ? "h3" : "h2");
    }
    html += "</article>\n";
  }
  return html;
}

std::string HeaderAsHtml(const Changelog& changelog, bool is_verbose) {
  std::string html =
      fmt::format("<header>\n<h1>{}</h1>\n<p>{}", TitleOf(changelog).Html(), Summarize(changelog));
  for (const std::string& note : changelog.notes) html += " " + EscapeHtml(note);
  html += "</p>\n";
  if (!changelog.skipped.empty()) {
    html += fmt::format("<div class=\"skipped warn\"><b>{}.</b> {}<ul>\n", kSkippedHeading,
                        kSkippedExplanation);
    for (const Phrase& line : DescribeSkippedCommits(changelog, is_verbose)) {
      html += "<li>" + line.Html() + "</li>\n";
    }
    html += "</ul></div>\n";
  }
  return html + "</header>\n";
}

std::vector<FilterButton> TopicButtons(const Changelog& changelog) {
  std::vector<FilterButton> buttons;
  for (const TopicCount& count : CountTopics(changelog)) {
    buttons.push_back({count.topic->id, count.topic->tone, count.count, count.Noun()});
  }
  return buttons;
}

std::string DtypeChangesAsHtml(const Changelog& changelog) {
  const DtypeGrid grid = GridOfDtypeChanges(changelog);
  if (grid.row_count() == 0) return "";
  return "<aside id=\"picture\">\n<h2>Dtypes gained and lost</h2>\n" + grid.Html() + "</aside>\n";
}

}  // namespace

std::string ChangelogAsHtml(const Changelog& changelog, bool is_verbose) {
  HtmlPage page{.title = fmt::format("Op changes from {} to {}", changelog.from, changelog.to),
                .body = HeaderAsHtml(changelog, is_verbose),
                .style = std::string(kChangelogStyle)};
  if (CountTopics(changelog).empty()) return ToHtml(page);
  AppendFilterBar(page, TopicButtons(changelog));
  page.body += fmt::format(
      "<main>\n<div id=\"notes\">\n<p id=\"nothing\" class=\"faint\" hidden>Nothing "
      "matches.</p>\n{}</div>\n{}</main>\n",
      StepsAsHtml(changelog), DtypeChangesAsHtml(changelog));
  page.script += kChangelogScript;
  return ToHtml(page);
}

}  // namespace opcompat
