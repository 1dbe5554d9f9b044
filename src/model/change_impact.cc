#include "model/change_impact.h"

#include <utility>

#include "model/summary/assessment.h"

namespace opcompat {

ChangeImpact ImpactOn(const Model& model, const ChangedOps& ops, Targets& targets) {
  ModelJudge judge(model, &ops.recorded, targets);
  const ModelVerdict before = ops.base ? judge.Against(*ops.base) : ModelVerdict();
  const ModelOutline outline = judge.Outline();
  ChangeImpact result;
  for (const auto& [fault, impact] : judge.Against(ops.today).faults) {
    if (!fault.depends_on_ops) continue;
    // The project is not to blame for the lack of an op that it never had.
    if (!fault.missing_op.empty() && ops.recorded.FindOp(fault.missing_op) == nullptr) {
      if (fault.missing_op == fault.op) result.other_ops.insert(fault.op);
      continue;
    }
    Finding finding = FindingOf({fault, impact, {&ops.today}}, outline);
    finding.details.clear();
    finding.preexisting = before.faults.contains(fault);
    finding.backward = impact.effect < Effect::kRisky;
    if (impact.Blocks()) {
      finding.fix = "Keep what the model needs in the op, or export the model again without it.";
    }
    result.loads = result.loads && impact.effect != Effect::kStopsImport;
    result.usable = result.usable && !impact.Blocks();
    result.findings.push_back(std::move(finding));
  }
  return result;
}

}  // namespace opcompat
