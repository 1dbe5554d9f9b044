#pragma once

#include "registry/finding.h"

namespace opcompat {

// Rules that compare a node with the signature of its op.
extern const Rule kUnknownAttr, kMissingAttr, kDtypeNotAllowed, kAttrValue, kInputCount,
    kDeprecatedOp, kDefaultDiffers;
// Rules that compare a graph with a whole runtime.
extern const Rule kUnknownOp, kGraphVersion, kFunctionUnsupported, kFunctionNameTaken,
    kFunctionMissing, kFunctionRecursive, kOpUnchecked, kVersionUnchecked, kFieldUnchecked,
    kTextFieldUnknown;
extern const Rule kEdgeMismatch, kShapeMismatch, kGraphMalformed, kListLacksOp;
// Rules about whether a model that loads will run.
extern const Rule kDeviceMissing, kCpuKernelLimit, kKernelUnchecked, kPythonCallback,
    kCallModuleVersion, kCallModulePlatform, kXlaMissing, kXlaUnsupported;
// Rules about the parts of a SavedModel.
extern const Rule kSignatureInvalid, kStateUninitialized, kFileMissing, kObjectUnknown,
    kTagsMissing;

RuleList ModelRules();

}  // namespace opcompat
