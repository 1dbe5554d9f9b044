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

// Plans the one step of a conversion that --strip-defaults takes: to remove each attr that is at
// the producer's default and that some target's op lacks, even a target that would ignore it.
StripPlan PlanStripping(ModelJudge& judge, const std::vector<Target>& targets);

}  // namespace opcompat
