#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "report/changelog/formats.h"
#include "report/changelog/grid.h"
#include "report/changelog/headings.h"
#include "report/changelog/notes.h"
#include "report/changelog/page_assets.h"
#include "report/changelog/skipped_commits.h"
#include "report/escape.h"
#include "report/html/html_page.h"

namespace opcompat {
namespace {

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

// Hidden until the script, without which they would do nothing, shows them.
std::string FiltersAsHtml(const Changelog& changelog) {
  std::string html =
      "<search id=\"filters\" hidden>\n<div>"
      "<input id=\"search\" type=\"search\" aria-label=\"Search\" "
      "placeholder=\"Search ops, attrs and dtypes\">"
      "<select id=\"dtype\" aria-label=\"Dtype\"><option value=\"\">Every dtype</option></select>"
      "<button id=\"reset\" hidden>Reset</button>"
      "<output id=\"status\" class=\"faint\"></output></div>\n<div>";
  for (const TopicCount& count : CountTopics(changelog)) {
    html += fmt::format(
        "<button class=\"{}\" value=\"{}\" aria-pressed=\"false\"><b>{}</b> {}</button>\n",
        count.topic->tone, count.topic->id, count.count, count.Noun());
  }
  return html + "</div></search>\n";
}

std::string PictureAsHtml(const Changelog& changelog) {
  const DtypeGrid grid = GridOfDtypeChanges(changelog);
  if (grid.row_count() == 0) return "";
  return "<aside id=\"picture\">\n<h2>Dtypes gained and lost</h2>\n" + grid.Html() + "</aside>\n";
}

}  // namespace

std::string ChangelogAsHtml(const Changelog& changelog, bool is_verbose) {
  HtmlPage page{.title = fmt::format("Op changes from {} to {}", changelog.from, changelog.to),
                .body = HeaderAsHtml(changelog, is_verbose),
                .style = std::string(ChangelogStyle())};
  if (CountTopics(changelog).empty()) return ToHtml(page);
  page.body += fmt::format(
      "{}<main>\n<div id=\"notes\">\n<p id=\"nothing\" class=\"faint\" hidden>Nothing "
      "matches.</p>\n{}</div>\n{}</main>\n",
      FiltersAsHtml(changelog), StepsAsHtml(changelog), PictureAsHtml(changelog));
  page.script = ChangelogScript();
  return ToHtml(page);
}

}  // namespace opcompat
