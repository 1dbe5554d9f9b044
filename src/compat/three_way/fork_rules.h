#pragma once

#include "registry/finding.h"

namespace opcompat {

extern const Rule kForkCollision, kForkOpUnseen, kDtypeNumberChanged, kDtypeNumberTaken,
    kMergeCollision;

// The rules of `fork` and `merge`.
RuleList ForkRules();

}  // namespace opcompat
