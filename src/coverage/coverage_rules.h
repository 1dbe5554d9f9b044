#pragma once

#include "registry/finding.h"

namespace opcompat {

extern const Rule kKernelUndeclared;
extern const Rule kListUnknownOp, kListDuplicated, kListUnsorted, kListOpDeprecated,
    kListOpSucceeded;

// The rules that MeasureKernelCoverage applies.
RuleList KernelCoverageRules();

// The rules that CheckNameList applies.
RuleList NameListRules();

// The rules of both lists above.
RuleList CoverageRules();

}  // namespace opcompat
