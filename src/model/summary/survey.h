#pragma once

#include <optional>
#include <vector>

#include "model/summary/assessment.h"

namespace opcompat {

// The verdicts of all bundled releases, which advice rests on. They are worked out on first use.
class Survey {
 public:
  // The releases get the loader, the device and the custom ops that all of `asked`'s targets share.
  // Those of `asked`'s verdicts that the neighbouring releases put in doubt are marked so.
  Survey(VerdictSource& judge, Targets& targets, Assessment& asked);

  const Assessment& Get();
  // Returns the survey's verdict for the same release, if `judged` is about a bundled one that was
  // not fully checked, and otherwise null. Only a survey knows what the neighbours suggest.
  const TargetVerdict* SecondOpinionOn(const TargetVerdict& judged);

 private:
  VerdictSource& judge_;
  Targets& targets_;
  const Assessment& asked_;
  std::vector<Target> releases_;
  std::optional<Assessment> assessment_;
};

// Says which release wrote the model. If the model does not record that, it is guessed from the
// GraphDef version, but never as a release that cannot load the model.
std::string DescribeProducer(ModelJudge& judge, Targets& targets);

}  // namespace opcompat
