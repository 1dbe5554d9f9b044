#pragma once

#include "registry/finding.h"

namespace opcompat {

extern const Rule kLiteOpMissing, kLiteOpVersion, kLiteTypeMissing, kLiteKernelMissing, kLiteFormat,
    kLiteFlexOp, kLiteCustomOp, kLiteUnchecked;

RuleList LiteRules();

}  // namespace opcompat
