#pragma once

#include <string>
#include <vector>

#include "model/judge.h"
#include "registry/finding.h"

namespace opcompat {

// One fault, with all the targets on which it has the same kind of effect.
struct AssessedFault {
  ModelFault fault{};
  // The worst impact on any of those targets.
  FaultImpact impact{};
  std::vector<const Target*> targets{};
};

// The result of judging one model against several targets.
struct Assessment {
  std::vector<const Target*> targets{};
  // One for each target.
  std::vector<ModelVerdict> verdicts{};
  // Faults that affect later targets come first, which puts the newest releases on top.
  std::vector<AssessedFault> faults{};
  // True if the user named no target, and so only asked which releases can use the model.
  bool is_survey = false;

  std::vector<const Target*> UsableOn() const;
};

Assessment Assess(ModelJudge& judge, const std::vector<Target>& targets, bool is_survey);

// Returns the finding that reports the fault. Its fix is that of the rule.
Finding FindingOf(const AssessedFault& assessed, const Model& model);

}  // namespace opcompat
