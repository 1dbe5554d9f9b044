#include "commands/forks/fork_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/rules.h"
#include "extract/extract_rules.h"
#include "registry/op_def.h"
#include "registry/unread_ops.h"

namespace opcompat {
namespace {

std::string_view DescribeFate(ChangeFate fate) {
  if (fate == ChangeFate::kUpstreamed) return "upstream has it too, so the patch can go";
  return fate == ChangeFate::kCarriesOver ? "it carries over" : "not known whether it carries over";
}

// With an upstream, only what stands in the way of the move is an error. The fork's own breaks have
// shipped already.
Finding FindingOfChange(const ForkChange& change) {
  Finding finding = change.finding;
  finding.is_minor = IsCosmeticChange(finding);
  const bool is_own_op = finding.rule == &kOpAdded || finding.rule == &kOpSucceeded;
  if (is_own_op) finding.message.replace(0, std::string_view("new").size(), "the fork's own");
  finding.cause = is_own_op ? "the fork's own ops" : "changed by the fork";
  if (change.fate == ChangeFate::kNotSorted) {
    if (finding.severity != Severity::kInfo) finding.cause = change.finding.cause;
    return finding;
  }
  const std::string fate = fmt::format("; {}", DescribeFate(change.fate));
  finding.message += fate;
  finding.cause += fate;
  finding.severity = std::min(finding.severity, Severity::kWarning);
  if (change.finding.severity == Severity::kError)
    finding.fix = "Undo it in the move, if upstream's graphs are to load on the fork.";
  if (change.fate == ChangeFate::kUpstreamed) {
    finding.severity = Severity::kInfo;
    finding.is_minor = finding.is_minor || IsUncertainChange(finding);
  }
  if (change.fate == ChangeFate::kUnchecked && !IsUncertainChange(finding) && !finding.is_minor) {
    finding.severity = Severity::kWarning;
    finding.fix = "Compare with a source in which this op is fully known.";
  }
  return finding;
}

Finding FindingOfUpstreamBreak(Finding finding) {
  finding.message = "upstream: " + finding.message;
  finding.cause = finding.message;
  if (!IsUncertainChange(finding))
    finding.fix = "If the fork's saved graphs rely on this, undo it in the fork or convert them.";
  return finding;
}

}  // namespace

Findings FindingsOfFork(const ForkSummary& summary) {
  const ForkComparison& ops = summary.ops;
  Findings findings = ops.collisions;
  Append(findings, summary.dtypes.clashes);
  Append(findings, summary.dtypes.changes);
  Append(findings, ops.invalid_ops);
  for (const Finding& finding : ops.upstream_breaks)
    findings.push_back(FindingOfUpstreamBreak(finding));
  for (const ForkChange& change : ops.changes) {
    if (change.fate != ChangeFate::kCollides) findings.push_back(FindingOfChange(change));
  }
  return findings;
}

Findings ReadingFindingsOfFork(Findings findings, const Registry& base, const Registry& fork,
                               const Release& newest) {
  std::set<std::string> hidden_in_base;
  if (base.unread() != nullptr) {
    for (const HiddenOp& op : base.unread()->hidden) hidden_in_base.insert(op.name);
  }
  const bool is_base_a_list = base.unread() == nullptr;
  for (Finding& finding : findings) {
    if (finding.rule == &kSourceSkipped && finding.severity == Severity::kInfo)
      finding.is_minor = true;
    if (finding.rule != &kRegistrationUndecided) continue;
    // Between two C++ sources, DiffUnreadOps reports what the fork did to such code. A list has no
    // internal ops or ops of optional parts to compare with, and the ops that only it has are
    // reported as unseen.
    const bool is_direct =
        fork.unread() != nullptr && std::ranges::count(fork.unread()->direct, finding.location,
                                                       &DirectRegistration::location) > 0;
    if (is_direct || hidden_in_base.contains(finding.op) ||
        (is_base_a_list &&
         (IsInternalName(finding.op) || newest.assumed_ops.contains(finding.op)))) {
      finding.severity = Severity::kInfo;
      finding.is_minor = true;
    }
  }
  return findings;
}

}  // namespace opcompat
