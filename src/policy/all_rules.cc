#include "policy/all_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "compat/rules.h"
#include "compat/three_way/fork_rules.h"
#include "compat/unknown_parts.h"
#include "compat/unread_op_rules.h"
#include "coverage/coverage_rules.h"
#include "extract/extract_rules.h"
#include "gate/change_check.h"
#include "gate/outranked_history.h"
#include "gate/patch/hunk_check.h"
#include "lite/lite_rules.h"
#include "model/model_rules.h"
#include "policy/policy.h"
#include "verify/rules.h"

namespace opcompat {

const std::vector<const Rule*>& AllRules() {
  static const std::vector<const Rule*> kRules = [] {
    std::vector<const Rule*> rules;
    const auto add = [&](RuleList more) { rules.insert(rules.end(), more.begin(), more.end()); };
    add(CompatRules());
    rules.push_back(&kSignatureUnchecked);
    add(ForkRules());
    add(ExtractRules());
    add(UnreadOpRules());
    add(CoverageRules());
    add(ChangeRules());
    add(OutrankedHistoryRules());
    add(HunkRules());
    add(PolicyRules());
    add(VerifyRules());
    add(ModelRules());
    add(LiteRules());
    return rules;
  }();
  return kRules;
}

const Rule* FindRule(std::string_view id) {
  const auto found = std::ranges::find(AllRules(), id, &Rule::id);
  return found == AllRules().end() ? nullptr : *found;
}

std::string DescribeUnknownRule(std::string_view id) {
  std::vector<std::string> ids;
  for (const Rule* rule : AllRules()) ids.emplace_back(rule->id);
  const std::string suggestion = DidYouMean(id, ids);
  return fmt::format("unknown rule '{}'{}", id,
                     suggestion.empty() ? "; 'opcompat explain' lists them" : suggestion);
}

}  // namespace opcompat
