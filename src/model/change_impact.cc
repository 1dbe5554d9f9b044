#include "model/change_impact.h"

#include <utility>

#include "model/assessment.h"
#include "model/model_rules.h"

namespace opcompat {

ChangeImpact ImpactOn(const Model& model, const ChangedOps& ops, Targets& targets) {
  ModelJudge judge(model, &ops.recorded, targets);
  const ModelVerdict before = ops.base ? judge.Against(*ops.base) : ModelVerdict();
  ChangeImpact impact;
  for (const auto& [fault, obstacle] : judge.Against(ops.today).obstacles) {
    const bool is_unlisted = fault.rule == &kUnknownOp || fault.rule == &kOpUnchecked;
    if (is_unlisted && ops.recorded.FindOp(fault.op) == nullptr) {
      impact.other_ops.insert(fault.op);
      continue;
    }
    // No change to an op has a part in these.
    if (fault.rule == &kVersionUnchecked || fault.rule == &kFieldUnchecked ||
        fault.rule == &kFunctionRecursive || fault.rule == &kGraphMalformed ||
        (fault.rule == &kFunctionMissing && ops.recorded.FindOp(fault.subject) == nullptr)) {
      continue;
    }
    Finding finding = FindingOf({fault, obstacle, {&ops.today}}, model);
    finding.preexisting = before.obstacles.contains(fault);
    finding.backward = obstacle.effect < Effect::kRisky;
    if (obstacle.Blocks()) {
      finding.fix = "Keep what the model needs in the op, or export the model again without it.";
    }
    impact.loads = impact.loads && obstacle.effect != Effect::kStopsImport;
    impact.usable = impact.usable && !obstacle.Blocks();
    impact.findings.push_back(std::move(finding));
  }
  return impact;
}

}  // namespace opcompat
