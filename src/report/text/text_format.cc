#include "report/text/text_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/grouping.h"
#include "report/summary.h"
#include "report/text/finding_text.h"
#include "report/text/wrap.h"

namespace opcompat {
namespace {

constexpr int kLinesOfScreen = 25;
constexpr std::size_t kHangingIndent = 2;

std::string ProseAsText(std::string_view text) {
  return text.empty() ? "" : Wrap(Printable(text), 0, kHangingIndent) + "\n";
}

std::string LinesAsText(const std::vector<SectionLine>& lines, const Palette& palette) {
  std::string text;
  for (const SectionLine& line : lines) {
    const std::string label = Printable(line.label) + ":";
    text += line.label.empty()
                ? ProseAsText(line.text)
                : fmt::format("{} {}\n", palette.Bold(label),
                              Wrap(Printable(line.text), label.size() + 1, kHangingIndent));
  }
  return text;
}

std::string TableAsText(const SectionTable& table, const Palette& palette, bool is_verbose) {
  const GridExcerpt excerpt = is_verbose ? GridExcerpt{table.grid} : table.grid.Excerpt();
  const bool has_heading = !table.heading.empty() && table.grid.row_count() > 0;
  return (has_heading ? palette.Bold(Printable(table.heading)) + "\n" : "") +
         excerpt.grid.Text(palette) + ProseAsText(excerpt.note);
}

std::string CountsAsText(const Findings& findings, const Palette& palette) {
  const FindingCounts counts(findings);
  return (counts.errors > 0 ? palette.OfSeverity(Severity::kError, counts.Describe())
                            : palette.Bold(counts.Describe())) +
         "\n";
}

// Returns a line such as "  errors: 3 op-removed and 1 attr-removed", or "" for no findings.
std::string RulesOfSeverity(std::string_view label, const FindingRefs& findings) {
  if (findings.empty()) return "";
  constexpr std::size_t kMostRules = 5;
  std::vector<FindingRefs> groups = GroupByRule(findings);
  std::ranges::stable_sort(groups, std::greater(), &FindingRefs::size);
  std::vector<std::string> parts;
  std::size_t others = 0;
  for (const FindingRefs& group : groups) {
    if (parts.size() < kMostRules) {
      parts.push_back(fmt::format("{} {}", group.size(), group.front()->rule->id));
    } else {
      others += group.size();
    }
  }
  if (others > 0) parts.push_back(fmt::format("{} more", others));
  return fmt::format("  {}: {}\n", label, Wrap(JoinWithAnd(parts), label.size() + 4, 4));
}

// Returns the counts and the first notes, for a report whose end is not on the first screen.
std::string Overview(const Report& report, const Palette& palette) {
  constexpr std::size_t kMostNotes = 5;
  const FindingsByStatus lists(report.findings);
  std::string text =
      CountsAsText(report.findings, palette) + RulesOfSeverity("errors", lists.errors) +
      RulesOfSeverity("warnings", lists.warnings) + RulesOfSeverity("infos", lists.infos);
  for (std::size_t index = 0; index < std::min(report.notes.size(), kMostNotes); ++index) {
    text += ProseAsText(report.notes[index]);
  }
  if (report.notes.size() > kMostNotes) text += "More notes are at the end.\n";
  return text;
}

}  // namespace

std::string FormatText(const Report& report, const Palette& palette, bool is_verbose) {
  const SectionContent content = report.Content();
  std::vector<std::string> paragraphs{ProseAsText(report.title),
                                      LinesAsText(content.answer, palette)};
  const auto overview_position = std::ssize(paragraphs);
  for (std::string& paragraph : FindingsAsText(report.findings, palette, is_verbose)) {
    paragraphs.push_back(std::move(paragraph));
  }
  for (const SectionTable& table : content.tables) {
    paragraphs.push_back(TableAsText(table, palette, is_verbose));
  }
  paragraphs.push_back(LinesAsText(content.remarks, palette));
  // A terminal shows the end of a long report, so the notes and the counts always come last too.
  std::string closing;
  for (const std::string& note : report.notes) closing += ProseAsText(note);
  paragraphs.push_back(closing + CountsAsText(report.findings, palette));

  const auto join = [](std::vector<std::string> parts) {
    std::erase(parts, "");
    return Join(parts, "\n");
  };
  std::string text = join(paragraphs);
  if (std::ranges::count(text, '\n') <= kLinesOfScreen) return text;
  paragraphs.insert(paragraphs.begin() + overview_position, Overview(report, palette));
  return join(std::move(paragraphs));
}

}  // namespace opcompat
