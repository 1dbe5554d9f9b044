#include "commands/models/verdict_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "model/summary/answer.h"
#include "report/sections/model_section.h"

namespace opcompat {
namespace {

// A range such as "tf:1.14.0 to tf:2.19.1" must not be read as a claim about every release in it.
std::string DescribeSurveyedReleases(const Assessment& survey) {
  std::vector<std::string> measured, dated;
  for (const TargetVerdict& judged : survey.verdicts) {
    const Release& release = *judged.target->release;
    (release.is_dated() ? dated : measured).push_back(MinorVersionText(release.number));
  }
  std::string note = fmt::format("Measured releases: {}.", Join(measured, ", "));
  if (dated.empty()) return note;
  return fmt::format("{} Dated releases, derived from those: {}.", note, Join(dated, ", "));
}

void NoteNamedAndAdvisedReleases(const Assessment& assessment, const std::vector<Advice>& advice,
                                 const std::vector<Release>& releases, Report& report) {
  const auto note = [&](const std::string& text) {
    if (std::ranges::count(report.notes, text) == 0) report.notes.push_back(text);
  };
  std::vector<std::string> dated;
  for (const Release& release : releases) {
    if (release.is_dated() &&
        std::ranges::count(advice, release.label, &Advice::first_accepted) > 0) {
      dated.push_back(release.label);
    }
  }
  if (!dated.empty()) note(DatedCaveat(dated));
  for (const TargetVerdict& judged : assessment.verdicts) {
    std::ranges::for_each(judged.target->notes, note);
  }
}

}  // namespace

void ReportVerdicts(const ModelOutline& model, const Assessment& assessment,
                    const std::vector<Advice>& advice, Survey& survey, const std::string& producer,
                    const std::vector<Release>& releases, Report& report) {
  // A survey fails only if no release at all can use the model.
  const bool passes_anyway = assessment.is_survey && !assessment.Passing().empty();
  const std::set<const Target*> deciding =
      assessment.is_survey ? DecidingTargets(assessment) : std::set<const Target*>();
  for (std::size_t index = 0; index < advice.size(); ++index) {
    const AssessedFault& assessed = assessment.faults[index];
    Finding& finding = report.findings.emplace_back(FindingOf(assessed, model));
    finding.fix = advice[index].fix;
    if (passes_anyway) finding.severity = std::min(finding.severity, Severity::kWarning);
    const auto decides = [&](const Target* target) {
      // The notes say that dated releases are not fully known.
      return deciding.contains(target) &&
             (assessed.impact.effect != Effect::kUnchecked || !target->release->is_dated());
    };
    if (assessment.is_survey && std::ranges::none_of(assessed.targets, decides)) {
      report.background.insert({finding.op, finding.message});
    }
  }
  report.title = DescribeAnswer(assessment, survey);
  report.sections.insert(report.sections.begin(),
                         MakeModelSection(model, assessment, advice, producer));
  if (assessment.is_survey) {
    report.notes.push_back(DescribeSurveyedReleases(assessment));
  } else {
    NoteNamedAndAdvisedReleases(assessment, advice, releases, report);
  }
}

}  // namespace opcompat
