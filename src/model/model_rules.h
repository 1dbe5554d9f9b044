#pragma once

#include "registry/finding.h"

namespace opcompat {

// What one signature says about a node.
extern const Rule kUnknownAttr, kMissingAttr, kDtypeNotAllowed, kAttrValue, kInputCount,
    kDeprecatedOp, kDefaultDiffers;
// What a whole runtime says about a graph.
extern const Rule kUnknownOp, kGraphVersion, kFunctionUnsupported, kFunctionNameTaken,
    kFunctionMissing, kFunctionRecursive, kOpUnchecked, kVersionUnchecked, kFieldUnchecked;
extern const Rule kEdgeMismatch, kGraphMalformed, kListLacksOp;

RuleList ModelRules();

}  // namespace opcompat
