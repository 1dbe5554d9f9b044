#include "model/assessment.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "model/model_rules.h"

namespace opcompat {
namespace {

std::string_view ConsequenceOf(const Hindrance& hindrance) {
  const Effect effect = hindrance.obstacle.effect;
  if (effect == Effect::kOnlyUnreached) return ", but only in functions that nothing reaches";
  const bool is_ignored = effect == Effect::kRisky && hindrance.fault.rule == &kUnknownAttr;
  return is_ignored ? "; it is ignored there, so results can change" : "";
}

}  // namespace

std::vector<const Target*> Assessment::UsableOn() const {
  std::vector<const Target*> usable;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (verdicts[index].usable) usable.push_back(targets[index]);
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
  std::map<std::pair<ModelFault, Effect>, Hindrance> merged;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const ModelVerdict& verdict = assessment.verdicts[index];
    for (const auto& [fault, obstacle] : verdict.obstacles) {
      if (skips_warnings_of_unusable && !verdict.usable && !obstacle.Blocks()) continue;
      Hindrance& hindrance = merged[{fault, std::min(obstacle.effect, Effect::kStopsUse)}];
      if (hindrance.targets.empty() || obstacle.effect > hindrance.obstacle.effect) {
        hindrance.fault = fault;
        hindrance.obstacle = obstacle;
      }
      hindrance.targets.push_back(&targets[index]);
    }
  }
  for (auto& [key, hindrance] : merged) assessment.hindrances.push_back(std::move(hindrance));
  std::ranges::stable_sort(assessment.hindrances, std::greater(),
                           [](const Hindrance& hindrance) { return hindrance.targets.back(); });
  return assessment;
}

Finding FindingOf(const Hindrance& hindrance, const Model& model) {
  const ModelFault& fault = hindrance.fault;
  const NodeTally& nodes = hindrance.obstacle.nodes;
  Finding finding = MakeFinding(
      *fault.rule, fault.op, fault.subject,
      fmt::format("{} in {}{}{}", fault.problem, DescribeTargets(hindrance.targets),
                  ConsequenceOf(hindrance), nodes.count == 0 ? "" : " (" + nodes.Describe() + ")"),
      {model.label, nodes.line});
  finding.severity = hindrance.obstacle.Blocks()                       ? Severity::kError
                     : hindrance.obstacle.effect == Effect::kUnchecked ? Severity::kInfo
                                                                       : Severity::kWarning;
  return finding;
}

}  // namespace opcompat
