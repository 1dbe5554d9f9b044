#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "graph/edit.h"
#include "model/judge.h"

namespace opcompat {

// For each op and attr, the number of nodes from which the attr was removed.
using StrippedAttrs = std::map<std::pair<std::string, std::string>, std::size_t>;

struct StripPlan {
  std::vector<ModelEdit> edits{};
  StrippedAttrs attrs{};
};

// Plans to remove each attr that is at the producer's default and that some target's op lacks. An
// attr stays if another target has a different default for it.
StripPlan PlanStripping(ModelJudge& judge, const std::vector<Target>& targets);

}  // namespace opcompat
