#pragma once

#include "registry/finding.h"

namespace opcompat {

extern const Rule kKernelUndeclared;
extern const Rule kListUnknownOp, kListDuplicated, kListUnsorted, kListOpDeprecated,
    kListOpSucceeded;

RuleList CoverageRules();

}  // namespace opcompat
