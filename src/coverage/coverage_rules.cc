#include "coverage/coverage_rules.h"

#include <array>

#include "registry/kernel_rules.h"

namespace opcompat {

RuleList KernelCoverageRules() {
  static constexpr std::array kRules{&kKernelMissing, &kKernelUndeclared};
  return kRules;
}

RuleList NameListRules() {
  static constexpr std::array kRules{&kListUnknownOp, &kListDuplicated, &kListUnsorted,
                                     &kListOpDeprecated, &kListOpSucceeded};
  return kRules;
}

RuleList CoverageRules() {
  static const std::vector<const Rule*> kRules = [] {
    std::vector<const Rule*> rules;
    for (const RuleList list : {KernelCoverageRules(), NameListRules()}) {
      rules.insert(rules.end(), list.begin(), list.end());
    }
    return rules;
  }();
  return kRules;
}

}  // namespace opcompat
