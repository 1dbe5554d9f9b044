#include "model/model_rules.h"

#include <array>

namespace opcompat {

RuleList ModelRules() {
  static constexpr std::array kRules{
      &kUnknownOp,         &kUnknownAttr,     &kMissingAttr,       &kDtypeNotAllowed,
      &kAttrValue,         &kInputCount,      &kEdgeMismatch,      &kGraphMalformed,
      &kDeprecatedOp,      &kGraphVersion,    &kDefaultDiffers,    &kFunctionUnsupported,
      &kFunctionNameTaken, &kFunctionMissing, &kFunctionRecursive, &kDeviceMissing,
      &kCpuKernelLimit,    &kPythonCallback,  &kCallModuleVersion, &kCallModulePlatform,
      &kXlaMissing,        &kXlaUnsupported,  &kSignatureInvalid,  &kStateUninitialized,
      &kFileMissing,       &kObjectUnknown,   &kKernelUnchecked,   &kOpUnchecked,
      &kVersionUnchecked,  &kFieldUnchecked,  &kListLacksOp,       &kShapeMismatch,
      &kTagsMissing,       &kTextFieldUnknown};
  return kRules;
}

}  // namespace opcompat
