#pragma once

#include <string>
#include <vector>

#include "registry/registry.h"

namespace opcompat {

// Sources that together make one set of ops. Each is a spelling (see Sources) that is not split
// any further.
using SourceList = std::vector<std::string>;

// Splits "A+B" at each "+" that is not part of a name, as it is in c++/ops.cc. A relative path
// after REV:PATH is taken from that revision too, since "v1:a+b" must not compare b with itself.
SourceList SplitSources(const std::string& spelling);
SourceList SplitEachSource(const std::vector<std::string>& spellings);

// "A+B".
std::string JoinSources(const SourceList& sources);

// Returns the ops of all the parts. An op that several parts have with one signature counts once,
// unless C++ registers it in two places. Any other repeat is one of the result's duplicates.
Registry CombineRegistries(std::vector<Registry> parts);

// Throws if two parts give an op different signatures.
void RefuseDisagreement(const std::vector<Registry>& parts);

}  // namespace opcompat
