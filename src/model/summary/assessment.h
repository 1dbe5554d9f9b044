#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/judge.h"
#include "registry/finding.h"

namespace opcompat {

// One fault, with all the targets on which it has the same kind of effect.
struct AssessedFault {
  ModelFault fault{};
  // The worst impact on any of those targets, with the loaders that it stops on the last of them.
  FaultImpact impact{};
  std::vector<const Target*> targets{};
};

struct TargetVerdict {
  const Target* target = nullptr;
  ModelVerdict verdict{};
  // True in a survey if no fault was found, but one that stops the next release could not be
  // checked here. Also true if no fault was found and the verdict is undecided.
  bool is_doubtful = false;

  bool Passes() const { return verdict.usable() && !is_doubtful; }
  std::ptrdiff_t CountIgnoredAttrs() const;
  // Returns true if a fault that another release has was not looked for in this one.
  bool CannotRuleOut(const ModelFault& fault) const;
};

// The result of judging one model against several targets.
struct Assessment {
  std::vector<TargetVerdict> verdicts{};
  // Faults that affect later targets come first, which puts the newest releases on top.
  std::vector<AssessedFault> faults{};
  // True if the targets are all the bundled releases, oldest first.
  bool is_survey = false;

  std::vector<const Target*> Passing() const;
};

Assessment Assess(VerdictSource& judge, const std::vector<Target>& targets, bool is_survey);

// Returns true for an attr that the runtime ignores, although it can change results.
bool IsIgnoredAttr(const ModelFault& fault, const FaultImpact& impact);

// Returns true if a kernel is missing, or refuses the node.
bool IsAboutKernel(const ModelFault& fault);

// Returns the finding that reports the fault. Its fix is that of the rule.
Finding FindingOf(const AssessedFault& assessed, const ModelOutline& model);

}  // namespace opcompat
