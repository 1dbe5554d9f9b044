#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/judge.h"
#include "model/model_file.h"

namespace opcompat {

// For each op and attr, the number of nodes that lost it.
using StrippedAttrs = std::map<std::pair<std::string, std::string>, std::size_t>;

// Removes each attr that is at the producer's default and that some target's op lacks, unless
// another target would then give it a different value. Every other byte stays, but for the lengths
// of the enclosing messages. `judge` is that of the model in `file`.
StrippedAttrs StripDefaults(ModelFile& file, ModelJudge& judge, const std::vector<Target>& targets);

}  // namespace opcompat
