#include "report/text/text_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "policy/policy.h"
#include "report/summary.h"

namespace opcompat {
namespace {

using FindingRefs = std::vector<const Finding*>;

std::string RuleTag(const Finding& finding, const Palette& palette) {
  return palette.Faint(fmt::format("[{}]", finding.rule->id));
}

std::string SeverityTag(const Finding& finding, const Palette& palette) {
  return palette.OfSeverity(finding.severity, fmt::format("{}:", SeverityName(finding.severity)));
}

// "path:line: error: Op: message [rule]", as compilers write it, so that editors can follow it.
std::string HeadLine(const Finding& finding, const Palette& palette) {
  const std::string place = Printable(ToString(finding.location));
  return fmt::format("{}{} {}{} {}\n", place.empty() ? "" : place + ": ",
                     SeverityTag(finding, palette),
                     finding.op.empty() ? "" : palette.Bold(Printable(finding.op)) + ": ",
                     Printable(finding.message), RuleTag(finding, palette));
}

std::string ListOps(const FindingRefs& findings) {
  constexpr std::size_t kMostNamed = 100;
  std::vector<std::string> names;
  for (const Finding* finding : findings) {
    if (names.empty() || names.back() != finding->op) names.push_back(finding->op);
  }
  if (names.size() <= kMostNamed) return Printable(Join(names, ", "));
  const std::size_t more = names.size() - kMostNamed;
  names.resize(kMostNamed);
  return fmt::format("{} and {} more (--format json lists all)", Printable(Join(names, ", ")),
                     more);
}

std::string FormatFaults(const FindingRefs& faults, const Palette& palette) {
  std::string text;
  std::string previous_advice;
  for (const Finding* fault : faults) {
    std::string advice;
    if (!WhomItBreaks(*fault).empty())
      advice = fmt::format("    breaks: {}\n", WhomItBreaks(*fault));
    advice += fmt::format("    fix: {}\n", Printable(fault->Fix()));
    text += HeadLine(*fault, palette);
    // A run of like warnings says it once.
    if (fault->severity == Severity::kError || advice != previous_advice) text += advice;
    previous_advice = fault->severity == Severity::kError ? "" : advice;
  }
  return text;
}

std::string FormatInfos(const FindingRefs& infos, const Palette& palette) {
  std::vector<FindingRefs> groups = GroupAlike(infos);
  std::ranges::stable_sort(groups, {}, [](const FindingRefs& group) { return group[0]->rule->id; });
  std::string text;
  for (const FindingRefs& group : groups) {
    const Finding& first = *group.front();
    text += group.size() == 1 ? HeadLine(first, palette)
                              : fmt::format("{} {}: {} {}: {}\n", SeverityTag(first, palette),
                                            Count(group.size(), "op"), Printable(first.message),
                                            RuleTag(first, palette), ListOps(group));
  }
  return text;
}

std::string FormatExcused(const FindingRefs& waived, const FindingRefs& preexisting,
                          const Palette& palette) {
  std::string text;
  for (const Finding* finding : waived) {
    text += fmt::format("{} {} {} ({})\n", palette.Faint("waived:"), Printable(Headline(*finding)),
                        RuleTag(*finding, palette), Printable(finding->waiver_reason));
  }
  FindingRefs errors;
  for (const Finding* finding : preexisting) {
    if (std::ranges::count(PolicyRules(), finding->rule) > 0) {
      text += fmt::format("{} {}: {} {}\n", palette.Faint("pre-existing:"),
                          Printable(ToString(finding->location)), Printable(finding->message),
                          RuleTag(*finding, palette));
    } else if (finding->severity == Severity::kError) {
      errors.push_back(finding);
    }
  }
  if (!errors.empty()) {
    text += fmt::format("{} {} in {}\n", palette.Faint("pre-existing:"),
                        Count(errors.size(), "error"), ListOps(errors));
  }
  return text;
}

}  // namespace

std::string FormatText(const Report& report, const Palette& palette) {
  const FindingsByStanding findings(report.findings);
  std::vector<std::string> paragraphs;
  const auto add_sections = [&](bool first) {
    for (const auto& section : report.sections) {
      if (section->ComesFirst() == first) paragraphs.push_back(section->Text(palette));
    }
  };
  if (!report.title.empty()) paragraphs.push_back(Printable(report.title) + "\n");
  add_sections(true);
  paragraphs.push_back(FormatFaults(findings.errors, palette) +
                       FormatFaults(findings.warnings, palette));
  paragraphs.push_back(FormatInfos(findings.infos, palette));
  paragraphs.push_back(FormatExcused(findings.waived, findings.preexisting, palette));
  add_sections(false);

  std::string closing;
  for (const std::string& note : report.notes) closing += Printable(note) + "\n";
  const Tally tally(report.findings);
  closing += tally.errors > 0 ? palette.OfSeverity(Severity::kError, tally.Describe())
                              : palette.Bold(tally.Describe());
  paragraphs.push_back(closing + "\n");
  std::erase(paragraphs, "");
  return Join(paragraphs, "\n");
}

}  // namespace opcompat
