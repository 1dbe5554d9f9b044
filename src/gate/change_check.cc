#include "gate/change_check.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "compat/compare_ops.h"
#include "compat/compare_registries.h"
#include "compat/history_rules.h"
#include "compat/op_rules.h"
#include "compat/rules.h"
#include "compat/verdict.h"
#include "gate/plain_check.h"
#include "registry/op_def.h"
#include "registry/validity.h"

namespace opcompat {

constexpr Rule kBaseUnreadable{
    .id = "base-unreadable",
    .severity = Severity::kWarning,
    .why =
        "Without the base's ops there is no telling which faults a change brought, so none "
        "counts as pre-existing.",
    .example = "The base's ops.pbtxt has a syntax error, which this change mends",
    .fix = "Nothing, if this change mends the file.",
};

RuleList ChangeRules() {
  static constexpr std::array kRules{&kBaseUnreadable};
  return kRules;
}

namespace {

using FindingKey = std::tuple<const Rule*, std::string, std::string>;

FindingKey KeyOf(const Finding& finding) { return {finding.rule, finding.op, finding.subject}; }

// The same fault, or what is left of it after some of the dtypes or values were restored.
bool IsCoveredBy(const Finding& finding, const Finding& earlier) {
  const auto was_named = [&](const std::string& value) {
    return std::ranges::count(earlier.values, value) > 0;
  };
  return finding.severity == earlier.severity &&
         (finding.message == earlier.message ||
          (!finding.values.empty() && std::ranges::all_of(finding.values, was_named)));
}

void MarkPreexisting(Findings& findings, const Findings& at_base) {
  std::multimap<FindingKey, const Finding*> unclaimed;
  for (const Finding& finding : at_base) unclaimed.emplace(KeyOf(finding), &finding);
  for (Finding& finding : findings) {
    const auto [first, last] = unclaimed.equal_range(KeyOf(finding));
    const auto earlier = std::find_if(
        first, last, [&](const auto& entry) { return IsCoveredBy(finding, *entry.second); });
    if (earlier == last) continue;
    finding.preexisting = true;
    unclaimed.erase(earlier);
  }
}

// What changed since the base's ops without showing against its history, which lags behind them.
// TensorFlow does not see these, so none is an error.
void AddUnrecordedChanges(Findings& findings, const Registry& before, const Registry& after) {
  std::set<FindingKey> known;
  std::set<std::pair<std::string, std::string>> broken;
  for (const Finding& finding : findings) {
    if (finding.preexisting) continue;
    known.insert(KeyOf(finding));
    if (finding.severity == Severity::kError) broken.emplace(finding.op, finding.subject);
  }
  for (Finding& finding : DiffRegistries(before, after)) {
    if (known.contains(KeyOf(finding)) || broken.contains({finding.op, finding.subject})) continue;
    if (finding.rule == &kInvalidOp || finding.rule == &kOpDuplicated) continue;
    if (finding.severity == Severity::kError) {
      finding.severity = Severity::kWarning;
      finding.message += " (since the base's ops, which its history does not record)";
    }
    findings.push_back(std::move(finding));
  }
}

// A removed op is shown where it stood in today's file, which is what a reviewer is looking at.
void PlaceRemovedOps(Findings& findings, const Registry& ops) {
  for (Finding& finding : findings) {
    if (finding.rule != &kOpRemoved) continue;
    const auto next = std::ranges::upper_bound(ops.ops(), finding.op, {}, &OpEntry::name);
    const Location& gap = (next == ops.ops().end() ? ops.ops().back() : *next).location;
    if (gap.path == ops.label()) finding.location = gap;
  }
}

// The base's history, else its ops, else today's history. Sets the title.
const History& ChooseStandard(GateResult& result, std::optional<History>& storage,
                              std::string_view base_name) {
  const std::string checked = "Checked " + Describe(*result.today.ops);
  if (result.base.history) {
    result.title =
        fmt::format("{} against {}, at {}.", checked, Describe(*result.base.history), base_name);
    return *result.base.history;
  }
  if (result.base.ops) {
    result.title = fmt::format("{} against {}, since there is no history at {}.", checked,
                               Describe(*result.base.ops), base_name);
    return storage.emplace(*result.base.ops);
  }
  if (!result.base.ops_error.empty() && !result.today.history) {
    throw Error("there is no history at {}, and its ops cannot be read: {}", base_name,
                result.base.ops_error);
  }
  if (result.base.ops_error.empty()) {
    result.notes.push_back(
        fmt::format("This is a first adoption: there are neither ops nor a history at {}, so no "
                    "change was judged.",
                    base_name));
  }
  result.title = result.today.history
                     ? fmt::format("{} against {}.", checked, Describe(*result.today.history))
                     : checked + " for validity alone.";
  return result.today.history ? *result.today.history : storage.emplace();
}

}  // namespace

Findings FindConflictsWithNewEntries(const Registry& ops, const History& history,
                                     const Findings& known) {
  std::set<std::string_view> broken;
  for (const Finding& finding : known) {
    if (finding.severity == Severity::kError) broken.insert(finding.op);
  }
  Findings findings;
  for (const auto& [name, entries] : history.ops()) {
    const OpEntry* op = ops.Find(name);
    if (broken.contains(name) || (op != nullptr && IsCompatibleWithHistory(entries, *op->def)))
      continue;
    findings.push_back(MakeFinding(kHistoryConflict, name, "",
                                   op == nullptr ? "the history now has this op, which the ops lack"
                                                 : "the op does not suit the history's new entries",
                                   entries.back().location));
    findings.back().backward = false;
    findings.back().fix =
        "Bring the ops and the history into step; a plain 'opcompat check' fails until then.";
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

GateResult CheckChange(ProjectState base, ProjectState today, std::string_view base_name) {
  GateResult result{.today = std::move(today), .base = std::move(base)};
  const Registry& ops = *result.today.ops;
  std::optional<History> storage;
  const History& standard = ChooseStandard(result, storage, base_name);
  Findings& findings = result.findings = CheckAgainstHistory(standard, ops);

  if (result.base.ops) {
    std::set<std::string_view> named;
    for (const Finding& finding : findings) named.insert(finding.op);
    MarkPreexisting(findings, CheckAgainstHistory(standard, *result.base.ops, &named));
    if (result.base.history) AddUnrecordedChanges(findings, *result.base.ops, ops);
  } else if (!result.base.ops_error.empty()) {
    findings.push_back(MakeFinding(kBaseUnreadable, "", "",
                                   fmt::format("the ops at {} cannot be read: {}", base_name,
                                               Split(result.base.ops_error, '\n').at(0)),
                                   {ops.label(), 1}));
  }
  if (result.today.history)
    Append(findings, FindConflictsWithNewEntries(ops, *result.today.history, findings));
  if (result.base.history) {
    const History deleted(result.base.history->label(), {});
    Append(findings, FindRewrittenOps(*result.base.history,
                                      result.today.history ? *result.today.history : deleted));
  }
  PlaceRemovedOps(findings, ops);
  SortByOp(findings);
  return result;
}

}  // namespace opcompat
