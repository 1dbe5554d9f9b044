#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/assessment.h"

namespace opcompat {

struct Advice {
  // The release to move to: the first that accepts it after those that do not, or else the first of
  // all that does. Empty if none does.
  std::string first_accepted{};
  // Empty where the rule's own fix says all.
  std::string fix{};
};

// Says what to do about a hindrance, by looking at every bundled release.
class Adviser {
 public:
  Adviser(ModelJudge& judge, Targets& targets) : judge_(judge), targets_(targets) {}

  Advice For(const Hindrance& hindrance);

 private:
  // For each op and subject, the rules by which a release rejects it.
  using BlockingRules = std::map<std::pair<std::string, std::string>, std::set<const Rule*>>;

  void JudgeEveryRelease();
  std::vector<const Target*> ReleasesThatAccept(const ModelFault& fault);

  ModelJudge& judge_;
  Targets& targets_;
  // Made on first use.
  std::vector<Target> releases_;
  std::vector<ModelVerdict> verdicts_;
  std::vector<BlockingRules> blocking_rules_;
};

}  // namespace opcompat
