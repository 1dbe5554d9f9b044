#include "compat/rules.h"

#include "compat/families/rule_families.h"

namespace opcompat {

std::vector<const Rule*> CompatRules() {
  std::vector<const Rule*> rules;
  for (const RuleList family :
       {OpRules(), HistoryRules(), AttrRules(), MoveRules(), DtypeRules(), ConstraintRules(),
        DefaultRules(), ArgListRules(), MatchedArgRules(), DeprecationRules(), FlagRules(),
        UnknownFieldRules()}) {
    rules.insert(rules.end(), family.begin(), family.end());
  }
  return rules;
}

}  // namespace opcompat
