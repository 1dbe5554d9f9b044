#include "history/first_history.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "compat/compare_registries.h"
#include "compat/rules.h"
#include "history/update_plan.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

bool IsBreak(const Finding& finding) {
  return finding.severity == Severity::kError && finding.rule != &kInvalidOp &&
         finding.rule != &kOpDuplicated;
}

History WithPlanCarriedOut(const History& history, const UpdatePlan& plan) {
  std::set<const OpEntry*> dropped;
  for (const DroppedEntry& entry : plan.dropped) dropped.insert(entry.entry);
  std::vector<OpEntry> entries;
  for (const auto& [name, of_op] : history.ops()) {
    for (const OpEntry& entry : of_op) {
      if (!dropped.contains(&entry)) entries.push_back(entry);
    }
  }
  for (const OpEntry* op : plan.appended) entries.push_back(*op);
  return {history.label(), std::move(entries)};
}

// Does what `update --accept-breaking` would do for every op. Invalid ops are not recorded.
History AcceptingAllBreaks(const History& history, const Registry& ops) {
  std::set<std::string> broken;
  for (const Finding& finding : CheckAgainstHistory(history, ops)) {
    if (IsBreak(finding) || finding.rule == &kHistoryConflict) broken.insert(finding.op);
  }
  UpdatePlan plan = PlanUpdate(history, ops, {broken.begin(), broken.end()});
  SkipRefusedOps(plan);
  return WithPlanCarriedOut(history, plan);
}

}  // namespace

FirstHistory HistoryOfReleases(const std::vector<PastRelease>& releases) {
  FirstHistory first;
  // `loading` has what the release so far still loads, so that each break is reported once. `all`
  // loses nothing until the end, since a later release may undo a break.
  History loading, all;
  for (const auto& [name, ops] : releases) {
    for (Finding& finding : CheckAgainstHistory(loading, ops)) {
      if (!IsBreak(finding)) continue;
      finding.severity = Severity::kWarning;
      finding.message = fmt::format("shipped in {}: {}", name, finding.message);
      finding.fix = "Undo it if the models from before that release still matter.";
      first.shipped_breaks.push_back(std::move(finding));
    }
    loading = AcceptingAllBreaks(loading, ops);
    const Registry recorded = loading.Latest();
    all = WithPlanCarriedOut(all, {.appended = UnrecordedOps(all, recorded)});
  }
  if (!releases.empty()) first.history = AcceptingAllBreaks(all, releases.back().ops);
  return first;
}

}  // namespace opcompat
