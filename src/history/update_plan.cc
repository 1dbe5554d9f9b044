#include "history/update_plan.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "compat/compare_registries.h"
#include "compat/rules.h"
#include "compat/unknown_parts.h"
#include "compat/verdict.h"
#include "registry/op_def.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

std::set<std::string> MatchAccepted(const History& history, const Registry& registry,
                                    const std::vector<std::string>& patterns) {
  std::vector<std::string> names = registry.Names();
  for (const auto& [name, entries] : history.ops()) names.push_back(name);
  std::set<std::string> matched;
  for (const std::string& pattern : patterns) {
    bool matches_any = false;
    for (const std::string& name : names) {
      if (!GlobMatches(pattern, name)) continue;
      matched.insert(name);
      matches_any = true;
    }
    if (!matches_any) {
      throw Error("--accept-breaking: no op matches '{}'{}", pattern, DidYouMean(pattern, names));
    }
  }
  return matched;
}

// Returns the entries that can stay in the history for `op` to pass TensorFlow's check, dropping as
// few as possible.
std::vector<const OpEntry*> EntriesToKeep(std::span<const OpEntry> entries, const pb::OpDef& op) {
  std::vector<const OpEntry*> kept;
  for (const OpEntry& entry : entries) {
    if (AcceptsOldNodes(*entry.def, op)) kept.push_back(&entry);
  }
  while (!kept.empty() && !SameSignature(*kept.back()->def, op) &&
         !(KeepsDefaults(*kept.back()->def, op) &&
           LateAttrsWithoutDefault(*kept.front()->def, *kept.back()->def).empty())) {
    kept.pop_back();
  }
  return kept;
}

void DropAllBut(const std::vector<const OpEntry*>& kept, std::span<const OpEntry> entries,
                UpdatePlan& plan) {
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (std::ranges::binary_search(kept, &entries[index])) continue;
    plan.dropped.push_back({&entries[index], index + 1, entries.size()});
  }
}

}  // namespace

std::vector<const OpEntry*> UnrecordedOps(const History& history, const Registry& registry) {
  std::vector<const OpEntry*> unrecorded;
  for (const OpEntry& op : registry.ops()) {
    const std::span<const OpEntry> entries = history.Find(op.name());
    if (IsExcludedOp(op)) continue;
    if (entries.empty() || !SameSignature(*entries.back().def, *op.def)) unrecorded.push_back(&op);
  }
  return unrecorded;
}

UpdatePlan PlanUpdate(const History& history, const Registry& registry,
                      const std::vector<std::string>& accepted,
                      const std::set<const Rule*>& raised) {
  const std::set<std::string> may_break = MatchAccepted(history, registry, accepted);
  UpdatePlan plan;
  std::set<std::string> to_prune;
  for (Finding& finding : CheckAgainstHistory(history, registry)) {
    if (finding.severity == Severity::kError || raised.contains(finding.rule)) {
      // Dropping entries cannot fix an op that TensorFlow would not register.
      const bool is_acceptable = finding.rule != &kInvalidOp && finding.rule != &kOpDuplicated &&
                                 finding.rule != &kSignatureUnchecked;
      if (is_acceptable && may_break.contains(finding.op)) {
        to_prune.insert(finding.op);
      } else {
        if (is_acceptable) plan.acceptable.insert(finding.op);
        plan.refusals.push_back(std::move(finding));
      }
    } else if (finding.rule == &kHistoryConflict && std::ranges::count(accepted, finding.op) > 0) {
      // This op passes the check, so drop its entries only if the user gave its exact name, not a
      // glob.
      to_prune.insert(finding.op);
    } else if (finding.severity == Severity::kWarning && finding.rule != &kHistoryConflict) {
      plan.warnings.push_back(std::move(finding));
    }
  }

  plan.appended = UnrecordedOps(history, registry);
  std::set<const OpEntry*> recorded_after_all;
  for (const std::string& name : to_prune) {
    const OpEntry* op = registry.Find(name);
    const std::span<const OpEntry> entries = history.Find(name);
    std::vector<const OpEntry*> kept;
    if (op != nullptr) kept = EntriesToKeep(entries, *op->def);
    DropAllBut(kept, entries, plan);
    if (!kept.empty() && SameSignature(*kept.back()->def, *op->def)) recorded_after_all.insert(op);
  }
  std::erase_if(plan.appended, [&](const OpEntry* op) { return recorded_after_all.contains(op); });
  return plan;
}

Findings SkipRefusedOps(UpdatePlan& plan) {
  std::set<std::string> refused;
  for (const Finding& refusal : plan.refusals) refused.insert(refusal.op);
  std::erase_if(plan.appended, [&](const OpEntry* op) { return refused.contains(op->name()); });
  std::erase_if(plan.dropped, [&](const DroppedEntry& dropped) {
    return refused.contains(dropped.entry->name());
  });
  std::erase_if(plan.warnings,
                [&](const Finding& warning) { return refused.contains(warning.op); });
  plan.acceptable.clear();
  return std::exchange(plan.refusals, {});
}

}  // namespace opcompat
