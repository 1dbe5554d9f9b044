#include "compat/compare_ops.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "compat/families/rule_families.h"
#include "compat/op_rules.h"
#include "compat/rules.h"
#include "compat/unknown_parts.h"
#include "compat/verdict.h"

namespace opcompat {
namespace {

// Returns the keys that identify duplicate errors across history entries. An arg may have had a
// different name or position in an earlier entry, so all errors about inputs share a key, and so do
// all errors about outputs.
std::vector<std::string> CausesOf(const Finding& error) {
  std::vector<std::string> causes{error.subject};
  if (error.rule->args == RuleArgs::kInputs) causes.emplace_back("all inputs");
  if (error.rule->args == RuleArgs::kOutputs) causes.emplace_back("all outputs");
  return causes;
}

// Compares `op` with each entry before the last, and adds the errors whose causes are not yet in
// `findings`.
void AddEarlierBreaks(std::span<const OpEntry> entries, const OpEntry& op, Findings& findings) {
  std::set<std::string> known;
  const auto remember = [&](const Finding& error) {
    for (std::string& cause : CausesOf(error)) known.insert(std::move(cause));
  };
  const auto is_news = [&](const Finding& error) {
    return std::ranges::none_of(CausesOf(error),
                                [&](const std::string& cause) { return known.contains(cause); });
  };
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::kError) remember(finding);
  }
  for (std::size_t index = entries.size() - 1; index-- > 0;) {
    if (AcceptsOldNodes(*entries[index].def, *op.def)) continue;
    Findings errors = CompareOps(entries[index], op);
    // TensorFlow compares defaults only with the last entry.
    std::erase_if(errors, [&](const Finding& finding) {
      return finding.severity != Severity::kError || finding.rule == &kDefaultChanged ||
             finding.rule == &kDefaultRemoved || !is_news(finding);
    });
    for (Finding& error : errors) {
      remember(error);
      error.message += fmt::format(" (since history entry {} of {})", index + 1, entries.size());
    }
    Append(findings, std::move(errors));
  }
  for (const pb::AttrDef* attr :
       LateAttrsWithoutDefault(*entries.front().def, *entries.back().def)) {
    if (known.contains(attr->name())) continue;
    findings.push_back(MakeChange(
        kAttrAddedWithoutDefault, Breaks::kBoth, op.name(), attr->name(),
        fmt::format("attr '{}' came after the first history entry and has no default in the last",
                    attr->name()),
        op.LocationOf(attr->name())));
    findings.back().fix =
        "Drop the entry that lacks the default: 'opcompat update --accept-breaking OP'.";
  }
}

// For an op that equals its last entry, reports the most recent earlier entry that it is
// incompatible with, if there is one.
Findings FindOldConflict(std::span<const OpEntry> entries, const OpEntry& op) {
  for (std::size_t index = entries.size() - 1; index-- > 0;) {
    if (AcceptsOldNodes(*entries[index].def, *op.def)) continue;
    for (Finding& finding : CompareOps(entries[index], op)) {
      if (finding.severity != Severity::kError) continue;
      return {MakeChange(kHistoryConflict, Breaks::kOldGraphs, op.name(), finding.subject,
                         fmt::format("unchanged, but since history entry {} of {}: {}", index + 1,
                                     entries.size(), finding.message),
                         finding.location)};
    }
  }
  return {};
}

Findings CompareSignatures(const OpEntry& before, const OpEntry& after) {
  if (SameSignature(*before.def, *after.def)) return {};
  OpChange change(before, after);
  FindMoves(change);
  FindArgListChanges(change, Side::kInput);
  FindArgListChanges(change, Side::kOutput);
  FindAttrChanges(change);
  FindDeprecationChanges(change);
  FindFlagChanges(change);
  FindUnknownFieldChanges(change, before);
  if (change.findings.empty()) return {ReportOtherChange(before, after)};
  return std::move(change.findings);
}

}  // namespace

Findings CompareOps(const OpEntry& before, const OpEntry& after) {
  Findings changes = CompareSignatures(before, after);
  if (before.unknown == nullptr && after.unknown == nullptr) return changes;
  return DoubtUnknownParts(before, after, std::move(changes));
}

Findings CompareWithEntries(std::span<const OpEntry> entries, const OpEntry& op) {
  Findings findings = CompareOps(entries.back(), op);
  if (findings.empty()) return FindOldConflict(entries, op);
  if (entries.size() > 1) AddEarlierBreaks(entries, op, findings);
  return findings;
}

}  // namespace opcompat
