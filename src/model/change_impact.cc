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
    if (!fault.depends_on_ops) continue;
    // The project is not to blame for the lack of an op that it never had.
    if (!fault.missing_op.empty() && ops.recorded.FindOp(fault.missing_op) == nullptr) {
      if (fault.missing_op == fault.op) impact.other_ops.insert(fault.op);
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
