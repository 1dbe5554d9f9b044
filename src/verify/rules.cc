#include "verify/rules.h"

#include <array>

namespace opcompat {

RuleList VerifyRules() {
  static constexpr std::array kRules{
      &kKernelWrong,        &kKernelCrashes,    &kKernelRefuses, &kKernelAcceptsInvalid,
      &kShapeFunctionWrong, &kOutputMismatch,   &kClaimFalse,    &kDtypeUndefined,
      &kOldGraphDiffers,    &kSuccessorDiffers, &kResultChanged};
  return kRules;
}

}  // namespace opcompat
