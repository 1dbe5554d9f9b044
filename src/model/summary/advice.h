#pragma once

#include <string>

#include "model/summary/survey.h"

namespace opcompat {

struct Advice {
  // The release to move to. That is the oldest one that accepts the model's node and is newer than
  // all the failing targets or, if there is none, the oldest that accepts it. Empty if none does.
  std::string first_accepted{};
  // What to do. Empty if the rule's own fix says it all.
  std::string fix{};
  // The labels of the targets for which `convert` is known to remove the fault.
  std::vector<std::string> convertible_for{};
};

// Works out how to get rid of a fault, from the verdict of every bundled release.
Advice Advise(const AssessedFault& assessed, Survey& survey);

}  // namespace opcompat
