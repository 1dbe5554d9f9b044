#include "gate/new_entries.h"

#include <set>

#include "compat/compare_ops.h"
#include "compat/compare_registries.h"
#include "compat/history_rules.h"
#include "compat/op_rules.h"
#include "compat/rules.h"
#include "compat/unknown_parts.h"
#include "compat/unread_op_rules.h"
#include "compat/verdict.h"
#include "registry/validity.h"

namespace opcompat {

Findings FindConflictsWithNewEntries(const Registry& ops, const History& history,
                                     const Findings& known) {
  std::set<std::string_view> broken;
  for (const Finding& finding : known) {
    if (finding.severity == Severity::kError || finding.rule == &kRegistrationUnchecked)
      broken.insert(finding.op);
  }
  Findings findings;
  for (const auto& [name, entries] : history.ops()) {
    const OpEntry* op = ops.Find(name);
    if (broken.contains(name) ||
        (op != nullptr && (IsExcludedOp(*op) || IsCompatibleWithHistory(entries, *op->def))))
      continue;
    findings.push_back(MakeFinding(kHistoryConflict, name, "",
                                   op == nullptr
                                       ? "the history now has this op, which the ops lack"
                                       : "the op is not compatible with the history's new entries",
                                   entries.back().location));
    findings.back().backward = false;
    findings.back().fix =
        "Make the ops and the history agree; a plain 'opcompat check' fails until then.";
  }
  return findings;
}

Findings JudgeNewEntries(const History& before, const History& after) {
  Findings findings = FindRewrittenOps(before, after);
  std::set<std::string> rewritten;
  for (const Finding& finding : findings) rewritten.insert(finding.op);
  const Registry latest = after.Latest();
  std::vector<const OpEntry*> added;
  for (const auto& [name, entries] : after.ops()) {
    const std::span<const OpEntry> old_entries = before.Find(name);
    if (old_entries.empty()) added.push_back(latest.Find(name));
    if (rewritten.contains(name)) {
      Append(findings, FindInvalidParts(entries.back()));
      Append(findings, CompareWithEntries(old_entries, entries.back()));
      continue;
    }
    for (std::size_t index = old_entries.size(); index < entries.size(); ++index) {
      Append(findings, FindInvalidParts(entries[index]));
      if (index > 0)
        Append(findings, CompareWithEntries(std::span(entries).first(index), entries[index]));
    }
  }
  Append(findings, ReportAddedAndRemoved(added, {}, latest));
  SortByOp(findings);
  return findings;
}

}  // namespace opcompat
