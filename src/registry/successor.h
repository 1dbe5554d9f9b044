#pragma once

#include <string>
#include <vector>

#include "registry/registry.h"

// An op is succeeded within its family of names, or by any op that its deprecation names.
namespace opcompat {

// The member of the op's family with the highest version below its own, or null.
const OpEntry* FindPredecessor(std::string_view name, const Registry& registry);

// The member of the op's family with the lowest version above its own, or null.
const OpEntry* FindNextVersion(std::string_view name, const Registry& registry);

// The op of `registry` that the deprecation of `op` tells users to take, or null.
const OpEntry* FindNamedSuccessor(const OpEntry& op, const Registry& registry);

// What to use instead of `op`: the one that its deprecation names, else its next version, or null.
const OpEntry* FindSuccessor(const OpEntry& op, const Registry& registry);

// The attrs of `before` that are no attrs of `after` but inputs of that name, in order.
std::vector<std::string> AttrsMovedToInputs(const pb::OpDef& before, const pb::OpDef& after);

}  // namespace opcompat
