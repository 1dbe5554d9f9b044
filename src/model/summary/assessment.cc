#include "model/summary/assessment.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "model/model_rules.h"
#include "registry/kernel_rules.h"

namespace opcompat {
namespace {

std::string_view ConsequenceOf(const AssessedFault& assessed) {
  const Effect effect = assessed.impact.effect;
  if (effect == Effect::kOnlyUnreached) return ", but only in nodes that never run";
  return IsIgnoredAttr(assessed.fault, assessed.impact)
             ? "; it is ignored there, so results can change"
             : "";
}

// Carries each fault on through the following releases that cannot rule it out.
template <typename Iterator>
void MarkDoubtful(Iterator release, Iterator end) {
  std::vector<const std::pair<const ModelFault, FaultImpact>*> open;
  for (; release != end; ++release) {
    ModelVerdict& verdict = release->verdict;
    std::erase_if(open, [&](const auto* entry) { return !release->CannotRuleOut(entry->first); });
    for (const auto* entry : open) {
      const auto& [fault, impact] = *entry;
      release->is_doubtful |= impact.Blocks() && verdict.usable();
      verdict.need = std::max(verdict.need, fault.need);
      for (const std::size_t graph : impact.graphs) {
        verdict.graphs[graph].need = std::max(verdict.graphs[graph].need, fault.need);
      }
    }
    for (const auto& entry : verdict.faults) {
      if (entry.second.Blocks() || entry.first.need != Need::kNothing) open.push_back(&entry);
    }
  }
}

std::vector<Detail> DetailsOf(const AssessedFault& assessed, const ModelOutline& model) {
  std::vector<Detail> details;
  const FaultImpact& impact = assessed.impact;
  if (assessed.fault.explains_cause) details.push_back({"cause", assessed.fault.cause});
  if (model.tags.size() > 1) {
    std::vector<std::string> tags;
    tags.reserve(impact.graphs.size());
    for (const std::size_t graph : impact.graphs) tags.push_back(Join(model.tags[graph], ","));
    details.push_back({"tags", Join(tags, "; ")});
  }
  if (!impact.Blocks() || assessed.targets.back()->loader) return details;
  if (impact.stopped != LoaderSet::All()) {
    details.push_back({"stops", fmt::format("{}, but not {}", impact.stopped.Describe(),
                                            impact.stopped.Others().Describe("or"))});
  } else if (model.is_saved_model) {
    details.push_back({"stops", impact.stopped.Describe()});
  }
  return details;
}

}  // namespace

bool IsAboutKernel(const ModelFault& fault) {
  return fault.rule == &kKernelMissing || fault.rule == &kCpuKernelLimit;
}

bool IsIgnoredAttr(const ModelFault& fault, const FaultImpact& impact) {
  return fault.rule == &kUnknownAttr && impact.effect == Effect::kRisky;
}

std::ptrdiff_t TargetVerdict::CountIgnoredAttrs() const {
  return std::ranges::count_if(
      verdict.faults, [](const auto& entry) { return IsIgnoredAttr(entry.first, entry.second); });
}

bool TargetVerdict::CannotRuleOut(const ModelFault& fault) const {
  // An op or attr that is known only by name does exist.
  if (fault.rule == &kUnknownOp || fault.rule == &kUnknownAttr) return false;
  if (IsAboutKernel(fault) && !target->ListsCpuKernels()) return true;
  return verdict.unchecked.contains({fault.op, fault.subject}) ||
         (!fault.op.empty() && verdict.unchecked.contains({fault.op, ""}));
}

std::vector<const Target*> Assessment::Passing() const {
  std::vector<const Target*> passing;
  for (const TargetVerdict& judged : verdicts) {
    if (judged.Passes()) passing.push_back(judged.target);
  }
  return passing;
}

Assessment Assess(VerdictSource& judge, const std::vector<Target>& targets, bool is_survey) {
  Assessment assessment{.is_survey = is_survey};
  for (const Target& target : targets) {
    TargetVerdict& judged = assessment.verdicts.emplace_back();
    judged = {&target, judge.Against(target)};
    judged.is_doubtful = judged.verdict.usable() && judged.verdict.is_undecided;
  }
  if (is_survey) {
    MarkDoubtful(assessment.verdicts.begin(), assessment.verdicts.end());
    MarkDoubtful(assessment.verdicts.rbegin(), assessment.verdicts.rend());
  }
  // Where some release can use the model, warnings about those that cannot would only distract.
  const bool skips_warnings_of_unusable = is_survey && !assessment.Passing().empty();
  std::map<std::pair<ModelFault, Effect>, AssessedFault> merged;
  for (const TargetVerdict& judged : assessment.verdicts) {
    for (const auto& [fault, impact] : judged.verdict.faults) {
      if (skips_warnings_of_unusable && !judged.verdict.usable() && !impact.Blocks()) continue;
      AssessedFault& assessed = merged[{fault, std::min(impact.effect, Effect::kStopsUse)}];
      if (assessed.targets.empty() || impact.effect > assessed.impact.effect) {
        assessed.fault = fault;
        assessed.impact = impact;
      }
      assessed.impact.stopped = impact.stopped;
      assessed.targets.push_back(judged.target);
    }
  }
  for (auto& [key, assessed] : merged) assessment.faults.push_back(std::move(assessed));
  std::ranges::stable_sort(assessment.faults, std::greater(),
                           [](const AssessedFault& assessed) { return assessed.targets.back(); });
  return assessment;
}

Finding FindingOf(const AssessedFault& assessed, const ModelOutline& model) {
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
  finding.details = DetailsOf(assessed, model);
  return finding;
}

}  // namespace opcompat
