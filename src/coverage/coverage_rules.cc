#include "coverage/coverage_rules.h"

#include <array>

#include "registry/kernel_rules.h"

namespace opcompat {

RuleList CoverageRules() {
  static constexpr std::array kRules{&kKernelMissing,  &kKernelUndeclared, &kListUnknownOp,
                                     &kListDuplicated, &kListUnsorted,     &kListOpDeprecated,
                                     &kListOpSucceeded};
  return kRules;
}

}  // namespace opcompat
