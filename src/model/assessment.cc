#include "model/assessment.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "model/model_rules.h"

namespace opcompat {
namespace {

std::string_view ConsequenceOf(const AssessedFault& assessed) {
  const Effect effect = assessed.impact.effect;
  if (effect == Effect::kOnlyUnreached) return ", but only in nodes that never run";
  const bool is_ignored = effect == Effect::kRisky && assessed.fault.rule == &kUnknownAttr;
  return is_ignored ? "; it is ignored there, so results can change" : "";
}

}  // namespace

std::vector<const Target*> Assessment::UsableOn() const {
  std::vector<const Target*> usable;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (verdicts[index].usable()) usable.push_back(targets[index]);
  }
  return usable;
}

Assessment Assess(ModelJudge& judge, const std::vector<Target>& targets, bool is_survey) {
  Assessment assessment{.is_survey = is_survey};
  for (const Target& target : targets) {
    assessment.targets.push_back(&target);
    assessment.verdicts.push_back(judge.Against(target));
  }
  // Where some release can use the model, warnings about those that cannot would only distract.
  const bool skips_warnings_of_unusable = is_survey && !assessment.UsableOn().empty();
  std::map<std::pair<ModelFault, Effect>, AssessedFault> merged;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const ModelVerdict& verdict = assessment.verdicts[index];
    for (const auto& [fault, impact] : verdict.faults) {
      if (skips_warnings_of_unusable && !verdict.usable() && !impact.Blocks()) continue;
      AssessedFault& assessed = merged[{fault, std::min(impact.effect, Effect::kStopsUse)}];
      if (assessed.targets.empty() || impact.effect > assessed.impact.effect) {
        assessed.fault = fault;
        assessed.impact = impact;
      }
      assessed.targets.push_back(&targets[index]);
    }
  }
  for (auto& [key, assessed] : merged) assessment.faults.push_back(std::move(assessed));
  std::ranges::stable_sort(assessment.faults, std::greater(),
                           [](const AssessedFault& assessed) { return assessed.targets.back(); });
  return assessment;
}

Finding FindingOf(const AssessedFault& assessed, const Model& model) {
  const ModelFault& fault = assessed.fault;
  const NodeTally& nodes = assessed.impact.nodes;
  Finding finding = MakeFinding(
      *fault.rule, fault.op, fault.subject,
      fmt::format("{} in {}{}{}", fault.problem, DescribeTargets(assessed.targets),
                  ConsequenceOf(assessed), nodes.count == 0 ? "" : " (" + nodes.Describe() + ")"),
      {model.label, nodes.line});
  finding.severity = assessed.impact.Blocks()                       ? Severity::kError
                     : assessed.impact.effect == Effect::kUnchecked ? Severity::kInfo
                                                                    : Severity::kWarning;
  return finding;
}

}  // namespace opcompat
