#include "lite/lite_verdict.h"

#include <algorithm>

#include "lite/lite_rules.h"

namespace opcompat {

void AddLiteFault(const ModelFault& fault, Effect effect, const NodeTally& nodes,
                  ModelVerdict& verdict) {
  FaultImpact& impact = verdict.faults[fault];
  impact.effect = std::max(impact.effect, effect);
  impact.nodes.Add(nodes);
  impact.purpose = Purpose::kSignature;
  if (impact.Blocks()) verdict.stopped = impact.stopped = LoaderSet::All();
  verdict.loads = verdict.loads && effect < Effect::kStopsLoad;
  verdict.need = std::max(verdict.need, fault.need);
  if (effect == Effect::kUnchecked) verdict.unchecked.emplace(fault.op, fault.subject);
}

void RequireOfLite(Support support, const LiteRequirement& requirement, const NodeTally& nodes,
                   ModelVerdict& verdict) {
  if (support == Support::kYes) return;
  const bool is_missing = support == Support::kNo;
  verdict.is_undecided = verdict.is_undecided || !is_missing;
  AddLiteFault({.rule = is_missing ? requirement.rule : &kLiteUnchecked,
                .op = requirement.op,
                .subject = requirement.subject,
                .problem = requirement.what + (is_missing ? " is missing" : " may be missing"),
                .stage = requirement.effect == Effect::kStopsLoad ? Stage::kLoading : Stage::kRun,
                .cause = requirement.cause,
                .workaround = requirement.workaround,
                .depends_on_ops = false},
               is_missing ? requirement.effect : Effect::kUnchecked, nodes, verdict);
}

}  // namespace opcompat
