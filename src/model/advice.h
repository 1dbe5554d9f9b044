#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/assessment.h"

namespace opcompat {

struct Advice {
  // The release to move to. That is the oldest one that accepts the model's node and is newer than
  // all the failing targets or, if there is none, the oldest that accepts it. Empty if none does.
  std::string first_accepted{};
  // What to do. Empty if the rule's own fix says it all.
  std::string fix{};
};

// Works out how to get rid of a fault, by judging the model against every bundled release.
class Adviser {
 public:
  Adviser(ModelJudge& judge, Targets& targets) : judge_(judge), targets_(targets) {}

  Advice For(const AssessedFault& assessed);

 private:
  // The rules by which one release rejects the model, for each op and subject.
  using BlockingRules = std::map<std::pair<std::string, std::string>, std::set<const Rule*>>;

  void JudgeEveryRelease();
  std::vector<const Target*> ReleasesThatAccept(const ModelFault& fault);

  ModelJudge& judge_;
  Targets& targets_;
  // These three have one entry for each bundled release, and are filled on first use.
  std::vector<Target> releases_;
  std::vector<ModelVerdict> verdicts_;
  std::vector<BlockingRules> blocking_rules_;
};

}  // namespace opcompat
