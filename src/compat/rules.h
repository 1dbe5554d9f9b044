#pragma once

#include <vector>

#include "registry/finding.h"

namespace opcompat {

// Every rule about signatures and histories.
std::vector<const Rule*> CompatRules();

// The rules that other code refers to directly. Rules are compared by address.
extern const Rule kOpAdded, kOpSucceeded, kOpRemoved, kOpDuplicated, kOpChanged;
extern const Rule kAttrAdded, kAttrAddedWithoutDefault;
extern const Rule kDefaultChanged, kDefaultRemoved;
extern const Rule kDtypeAdded, kDtypeRemoved;
extern const Rule kDeprecationAdded, kDeprecationVersionChanged, kDeprecationRemoved;
extern const Rule kHistoryConflict, kHistoryRewritten;

}  // namespace opcompat
