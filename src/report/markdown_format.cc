#include "report/markdown_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/escape.h"
#include "report/summary.h"

namespace opcompat {
namespace {

// A GitHub comment holds 65,536 characters. The rest is room for headings and what was cut.
constexpr std::size_t kMostMarkdownBytes = 64000;

std::string MarkdownProse(std::string_view text) { return EscapeMarkdown(Clip(text)); }

std::string MarkdownHead(const Finding& finding) {
  return fmt::format("- {}{} ({})", finding.op.empty() ? "" : MarkdownCode(Clip(finding.op)) + ": ",
                     MarkdownProse(finding.message), MarkdownCode(finding.rule->id));
}

std::string MarkdownFault(const Finding& finding) {
  std::string item = MarkdownHead(finding);
  if (!finding.location.path.empty()) item += " at " + MarkdownCode(ToString(finding.location));
  if (!WhomItBreaks(finding).empty())
    item += fmt::format("\n  - Breaks {}.", WhomItBreaks(finding));
  return item + fmt::format("\n  - Fix: {}\n", MarkdownProse(finding.Fix()));
}

std::string MarkdownAlike(const std::vector<const Finding*>& group) {
  const Finding& first = *group.front();
  if (group.size() == 1) return MarkdownHead(first) + "\n";
  constexpr std::size_t kMostNamed = 100;
  std::vector<std::string> ops;
  for (std::size_t index = 0; index < std::min(group.size(), kMostNamed); ++index) {
    ops.push_back(MarkdownCode(Clip(group[index]->op)));
  }
  if (group.size() > kMostNamed) ops.push_back(fmt::format("{} more", group.size() - kMostNamed));
  return fmt::format("- {}: {} ({}): {}\n", Count(group.size(), "op"), MarkdownProse(first.message),
                     MarkdownCode(first.rule->id), JoinWithAnd(ops));
}

// Takes parts in the order of their importance, until there is no more room.
class MarkdownBudget {
 public:
  std::string Prose(std::string_view text) {
    std::string paragraph = text.empty() ? "" : MarkdownProse(text) + "\n\n";
    if (Take(paragraph)) return paragraph;
    has_cut_parts_ = true;
    return "";
  }

  std::string Sections(const Report& report, bool first) {
    std::string text;
    for (const auto& section : report.sections) {
      const std::string part = section->ComesFirst() == first ? section->Markdown() : "";
      if (!Take(part)) {
        has_cut_parts_ = true;
      } else if (!part.empty()) {
        text += part + "\n";
      }
    }
    return text;
  }

  // Once one finding is cut, so is every lesser one.
  std::string Item(std::string item, std::size_t finding_count = 1) {
    if (cut_findings_ == 0 && Take(item)) return item;
    cut_findings_ += finding_count;
    return "";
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

std::string FormatMarkdown(const Report& report, const RunOutcome& outcome) {
  const FindingsByStanding findings(report.findings);
  MarkdownBudget budget;
  const auto list_faults = [&](const std::vector<const Finding*>& faults) {
    std::string items;
    for (const Finding* fault : faults) items += budget.Item(MarkdownFault(*fault));
    return items;
  };

  const std::string title = budget.Prose(report.title);
  // Notes say what was not checked, so a few of them have their room before any finding.
  constexpr std::size_t kLeadingNotes = 10;
  std::string notes;
  const auto add_notes = [&](std::size_t begin, std::size_t end) {
    for (; begin < std::min(end, report.notes.size()); ++begin)
      notes += budget.Prose(report.notes[begin]);
  };
  add_notes(0, kLeadingNotes);
  const std::string errors = list_faults(findings.errors);
  const std::string warnings = list_faults(findings.warnings);
  const std::string leading_sections = budget.Sections(report, true);
  const std::string closing_sections = budget.Sections(report, false);
  add_notes(kLeadingNotes, report.notes.size());
  std::string infos;
  for (const auto& group : GroupAlike(findings.infos)) {
    infos += budget.Item(MarkdownAlike(group), group.size());
  }
  std::string waived;
  for (const Finding* finding : findings.waived) {
    waived += budget.Item(fmt::format("{}\n  - Reason: {}\n", MarkdownHead(*finding),
                                      MarkdownProse(finding->waiver_reason)));
  }
  std::string preexisting;
  for (const auto& group : GroupAlike(findings.preexisting)) {
    preexisting += budget.Item(MarkdownAlike(group), group.size());
  }

  std::string page =
      fmt::format("## {}\n\n", DescribeOutcome(report.findings, outcome)) + title +
      leading_sections + UnderHeading("Errors", errors) + UnderHeading("Warnings", warnings) +
      Folded(Count(findings.infos.size(), "info"), infos) +
      Folded(fmt::format("{} waived", findings.waived.size()), waived) +
      Folded(fmt::format("{} pre-existing", findings.preexisting.size()), preexisting) +
      closing_sections + notes + budget.DescribeCuts();
  page.pop_back();
  return page;
}

}  // namespace opcompat
