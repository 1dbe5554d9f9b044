#pragma once

#include <string>
#include <vector>

#include "registry/registry.h"

// An op's successor is either a later version in its family (Foo, FooV2, FooV3) or the op that its
// deprecation message recommends.
namespace opcompat {

// The member of the op's family with the highest version below its own, or null.
const OpEntry* FindPredecessor(std::string_view name, const Registry& registry);

// The member of the op's family with the lowest version above its own, or null.
const OpEntry* FindNextVersion(std::string_view name, const Registry& registry);

// Returns the op of `registry` that the deprecation message of `op` recommends, or null.
const OpEntry* FindNamedSuccessor(const OpEntry& op, const Registry& registry);

// Returns the op to use instead of `op`: the one that its deprecation message recommends, otherwise
// its next version, otherwise null.
const OpEntry* FindSuccessor(const OpEntry& op, const Registry& registry);

// Returns the names of the attrs of `before` that are inputs instead of attrs in `after`, in order.
std::vector<std::string> AttrsMovedToInputs(const pb::OpDef& before, const pb::OpDef& after);

}  // namespace opcompat
