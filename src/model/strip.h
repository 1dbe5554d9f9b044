#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/judge.h"
#include "model/model_file.h"

namespace opcompat {

// For each op and attr, the number of nodes from which the attr was removed.
using StrippedAttrs = std::map<std::pair<std::string, std::string>, std::size_t>;

// Removes each attr that is at the producer's default and that some target's op lacks. An attr
// stays if another target has a different default for it. No other byte changes, except for the
// lengths of the enclosing messages. `judge` must be the judge of the model in `file`.
StrippedAttrs StripDefaults(ModelFile& file, ModelJudge& judge, const std::vector<Target>& targets);

}  // namespace opcompat
