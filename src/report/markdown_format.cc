#include "report/markdown_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/name_list.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/grouping.h"
#include "report/summary.h"

namespace opcompat {
namespace {

// A GitHub comment holds 65,536 characters. The margin leaves room for headings and for the
// sentence that says how many findings were cut.
constexpr std::size_t kMostMarkdownBytes = 64000;

std::string MarkdownProse(std::string_view text) { return EscapeMarkdown(Clip(text)); }

std::string MarkdownHead(const Finding& finding) {
  return fmt::format("- {}{} ({})", finding.op.empty() ? "" : MarkdownCode(Clip(finding.op)) + ": ",
                     MarkdownProse(finding.message), MarkdownCode(finding.rule->id));
}

std::string MarkdownGroupHead(const FindingRefs& group) {
  constexpr std::size_t kMostNamed = 100;
  std::vector<std::string> names = MemberNames(group);
  for (std::string& name : names) name = MarkdownCode(Clip(name));
  return fmt::format("- {}: {} ({}): {}", CountMembers(group), MarkdownProse(GroupMessage(group)),
                     MarkdownCode(group.front()->rule->id), JoinFirstFew(names, kMostNamed));
}

// Returns the list item of one finding or of a group of repeats. Only errors and warnings that
// count get a location and advice.
std::string MarkdownItem(const FindingRefs& group) {
  const Finding& first = *group.front();
  const bool needs_action = first.IsLive() && first.severity != Severity::kInfo;
  std::string item = group.size() == 1 ? MarkdownHead(first) : MarkdownGroupHead(group);
  const auto add_line = [&](const std::string& label, const std::string& markdown) {
    item += fmt::format("\n  - {}: {}", MarkdownProse(Capitalize(label)), markdown);
  };
  if (group.size() == 1) {
    if (needs_action && !first.location.path.empty())
      item += " at " + MarkdownCode(ToString(first.location));
    for (const Detail& detail : first.details)
      add_line(detail.label, MarkdownCode(Clip(detail.value)));
  }
  if (needs_action) {
    for (const Detail& advice : AdviceOn(first))
      add_line(advice.label, MarkdownProse(advice.value));
  }
  if (first.waived) add_line("reason", MarkdownProse(first.waiver_reason));
  return item + "\n";
}

std::string LinesAsMarkdown(const std::vector<SectionLine>& lines) {
  std::string text;
  for (const SectionLine& line : lines) {
    text += fmt::format("- {}{}\n",
                        line.label.empty() ? "" : "**" + EscapeMarkdown(line.label) + ":** ",
                        EscapeMarkdown(line.text));
  }
  return text;
}

std::string TableAsMarkdown(const SectionTable& table, bool is_verbose) {
  if (table.grid.row_count() == 0) return "";
  const GridExcerpt excerpt = is_verbose ? GridExcerpt{table.grid} : table.grid.Excerpt();
  std::vector<std::string> blocks{
      table.heading.empty() ? "" : "### " + EscapeMarkdown(table.heading) + "\n",
      excerpt.grid.Markdown(), excerpt.note.empty() ? "" : EscapeMarkdown(excerpt.note) + "\n"};
  std::erase(blocks, "");
  return Join(blocks, "\n");
}

// Counts the room that is left. Callers offer the most important parts first, and each method
// returns "" for a part that does not fit.
class MarkdownBudget {
 public:
  // `markdown` is "" or whole lines.
  std::string Block(const std::string& markdown) {
    if (markdown.empty()) return "";
    std::string block = markdown + "\n";
    if (Take(block)) return block;
    has_cut_parts_ = true;
    return "";
  }

  std::string Prose(std::string_view text) {
    return text.empty() ? "" : Block(MarkdownProse(text) + "\n");
  }

  // After one finding is cut, every later one is cut too, even if it would fit.
  std::string List(const FindingRefs& findings, bool is_verbose) {
    std::string items;
    for (const FindingRefs& group : GroupRepeats(findings, is_verbose)) {
      const std::string item = MarkdownItem(group);
      if (cut_findings_ == 0 && Take(item)) {
        items += item;
      } else {
        cut_findings_ += group.size();
      }
    }
    return items;
  }

  std::string DescribeCuts() const {
    return (cut_findings_ > 0 ? fmt::format("**{}**\n\n", DescribeCut(cut_findings_)) : "") +
           (has_cut_parts_ ? "**A table or a note did not fit; --format html has it.**\n\n" : "");
  }

 private:
  bool Take(const std::string& part) {
    if (part.size() > room_) return false;
    room_ -= part.size();
    return true;
  }

  std::size_t room_ = kMostMarkdownBytes, cut_findings_ = 0;
  bool has_cut_parts_ = false;
};

std::string UnderHeading(std::string_view heading, const std::string& items) {
  return items.empty() ? "" : fmt::format("### {}\n\n{}\n", heading, items);
}

std::string Folded(std::string_view summary, const std::string& items) {
  if (items.empty()) return "";
  return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n\n", summary, items);
}

}  // namespace

std::string FormatMarkdown(const Report& report, const RunOutcome& outcome, bool is_verbose) {
  const FindingsByStatus findings(report.findings);
  const SectionContent content = report.Content();
  MarkdownBudget budget;

  const std::string title = budget.Prose(report.title);
  // Notes say what was not checked, so the first few get their room before any finding.
  constexpr std::size_t kLeadingNotes = 10;
  std::string notes;
  const auto add_notes = [&](std::size_t begin, std::size_t end) {
    for (; begin < std::min(end, report.notes.size()); ++begin)
      notes += budget.Prose(report.notes[begin]);
  };
  add_notes(0, kLeadingNotes);
  const std::string errors = budget.List(findings.errors, is_verbose);
  const std::string answer = budget.Block(LinesAsMarkdown(content.answer));
  const std::string warnings = budget.List(findings.warnings, is_verbose);
  std::string tables;
  for (const SectionTable& table : content.tables)
    tables += budget.Block(TableAsMarkdown(table, is_verbose));
  const std::string remarks = budget.Block(LinesAsMarkdown(content.remarks));
  add_notes(kLeadingNotes, report.notes.size());
  const std::string infos = budget.List(findings.infos, is_verbose);
  // Waived findings are never grouped, since each has its own reason.
  const std::string waived = budget.List(findings.waived, true);
  const std::string preexisting = budget.List(findings.preexisting, is_verbose);

  std::string page =
      fmt::format("## {}\n\n", DescribeOutcome(report.findings, outcome)) + title + answer +
      UnderHeading("Errors", errors) + UnderHeading("Warnings", warnings) +
      Folded(Count(findings.infos.size(), "info"), infos) +
      Folded(fmt::format("{} waived", findings.waived.size()), waived) +
      Folded(fmt::format("{} pre-existing", findings.preexisting.size()), preexisting) + tables +
      remarks + notes + budget.DescribeCuts();
  page.pop_back();
  return page;
}

}  // namespace opcompat
