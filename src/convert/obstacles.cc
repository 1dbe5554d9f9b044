#include "convert/obstacles.h"

#include <algorithm>
#include <span>

#include "model/model_rules.h"
#include "model/summary/survey.h"

namespace opcompat {
namespace {

// A release whose kernels are unknown passes too easily to be named in place of one that failed.
bool IsWorthTrying(const Target& target, const Target& failed) {
  return target.ListsCpuKernels() ||
         (failed.is_release && target.release->number > failed.release->number);
}

// Drops releases from the front until a conversion is foreseen to remove all the errors of one.
void SkipHopeless(std::span<const Release>& releases, const Model& model, const Target& like,
                  Targets& loader, const JudgeOptions& options) {
  ModelJudge judge(model, options.producer, loader, options.tags);
  for (; !releases.empty(); releases = releases.subspan(1)) {
    const Target target = loader.OnRelease(releases.front(), like);
    if (!IsWorthTrying(target, like)) continue;
    const ConversionLog log = ForeseeConversion(judge, {{&target}}, loader);
    const auto stays = [&](const auto& entry) {
      return entry.second.Blocks() && !Removes(log, entry.first);
    };
    if (std::ranges::none_of(judge.Against(target).faults, stays)) return;
  }
}

}  // namespace

bool IsObstacle(const AssessedFault& assessed, ModelJudge& judge, Targets& loader) {
  const ModelFault& fault = assessed.fault;
  if (assessed.impact.effect != Effect::kRisky && fault.rule != &kKernelUnchecked) {
    return assessed.impact.Blocks();
  }
  if (IsIgnoredAttr(fault, assessed.impact) || fault.need == Need::kOtherDevice) return true;
  const Target newest = loader.OnRelease(loader.NewestMeasured(), *assessed.targets.front());
  return fault.need != Need::kPython && !judge.Against(newest).faults.contains(fault);
}

bool IsReached(const Assessment& assessment, ModelJudge& judge, Targets& loader) {
  const auto is_obstacle = [&](const AssessedFault& assessed) {
    return IsObstacle(assessed, judge, loader);
  };
  return std::ranges::all_of(assessment.verdicts, &TargetVerdict::Passes) &&
         std::ranges::none_of(assessment.faults, is_obstacle);
}

const Release* FindOldestReachable(const std::function<Model()>& read, const Target& like,
                                   Targets& loader, const JudgeOptions& options) {
  for (std::span<const Release> releases = loader.releases();; releases = releases.subspan(1)) {
    SkipHopeless(releases, read(), like, loader, options);
    if (releases.empty()) return nullptr;
    const std::vector<Target> targets{loader.OnRelease(releases.front(), like)};
    ConvertedModel converted(read(), GoalOf(targets), loader, options);
    Assessment assessment = Assess(converted.judge(), targets, false);
    const Survey marks_doubts(converted.judge(), loader, assessment);
    if (IsReached(assessment, converted.judge(), loader)) return &releases.front();
  }
}

}  // namespace opcompat
