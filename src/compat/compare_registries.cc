#include "compat/compare_registries.h"

#include <algorithm>
#include <functional>

#include "base/parallel.h"
#include "compat/compare_ops.h"
#include "compat/op_rules.h"
#include "compat/rules.h"
#include "compat/unknown_field_rules.h"
#include "compat/unknown_parts.h"
#include "compat/unread_op_rules.h"
#include "registry/op_def.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

// The old side of a comparison: the entries of each op, with the ops sorted by name.
using PastOps = std::vector<std::span<const OpEntry>>;

// Decides whether to check an op of the new registry. `entries` is empty if the op is new.
using ShouldCompare = std::function<bool(const OpEntry& op, std::span<const OpEntry> entries)>;

Findings CompareWithPast(const PastOps& past, const Registry& registry,
                         const ShouldCompare& should_compare) {
  struct Task {
    std::span<const OpEntry> entries;
    const OpEntry* op;
  };
  std::vector<Task> tasks;
  std::vector<const OpEntry*> added;
  std::vector<const OpEntry*> removed;
  auto old_op = past.begin();
  for (const OpEntry& op : registry.ops()) {
    for (; old_op != past.end() && old_op->back().name() < op.name(); ++old_op) {
      removed.push_back(&old_op->back());
    }
    const bool is_new = old_op == past.end() || old_op->back().name() != op.name();
    if (is_new) added.push_back(&op);
    const Task task{is_new ? std::span<const OpEntry>() : *old_op++, &op};
    if (should_compare(op, task.entries)) tasks.push_back(task);
  }
  for (; old_op != past.end(); ++old_op) removed.push_back(&old_op->back());

  std::vector<Findings> by_task(tasks.size());
  ParallelFor(tasks.size(), [&](std::size_t index) {
    const Task& task = tasks[index];
    by_task[index] = FindInvalidParts(*task.op);
    if (task.entries.empty()) return;
    Findings changes = CompareWithEntries(task.entries, *task.op);
    // Do not report the cause of an `invalid-op`, such as a repeated attr, again as `op-changed`.
    if (!by_task[index].empty() && changes.size() == 1 && changes[0].rule == &kOpChanged) return;
    Append(by_task[index], std::move(changes));
  });
  Findings findings = ReportAddedAndRemoved(added, removed, registry);
  for (Findings& some : by_task) Append(findings, std::move(some));
  return findings;
}

}  // namespace

void SortByOp(Findings& findings) { std::ranges::stable_sort(findings, {}, &Finding::op); }

Findings CheckAgainstHistory(const History& history, const Registry& registry,
                             const std::set<std::string_view>* only) {
  PastOps past;
  past.reserve(history.ops().size());
  for (const auto& [name, entries] : history.ops()) past.emplace_back(entries);
  Findings findings = CompareWithPast(past, registry, [&](const OpEntry& op, auto) {
    return only == nullptr || only->contains(op.name());
  });
  for (const OpEntry& duplicate : registry.duplicates()) {
    findings.push_back(ReportDuplicate(duplicate, registry));
  }
  DoubtRemovals(findings, nullptr, registry);
  Append(findings, FindUnknownFieldsIn(registry));
  SortByOp(findings);
  return findings;
}

Findings DiffRegistries(const Registry& before, const Registry& after) {
  PastOps past;
  past.reserve(before.ops().size());
  for (const OpEntry& op : before.ops()) past.emplace_back(&op, 1);
  Findings findings = CompareWithPast(past, after, [](const OpEntry& op, auto entries) {
    return entries.empty() || !SameSignature(*entries.back().def, *op.def) ||
           !HaveSameUnknownParts(entries.back(), op);
  });
  DoubtRemovals(findings, &before, after);
  auto old_duplicate = before.duplicates().begin();
  for (const OpEntry& duplicate : after.duplicates()) {
    old_duplicate = std::ranges::lower_bound(old_duplicate, before.duplicates().end(),
                                             duplicate.name(), {}, &OpEntry::name);
    if (old_duplicate != before.duplicates().end() &&
        SameSignature(*old_duplicate->def, *duplicate.def)) {
      ++old_duplicate;
    } else {
      findings.push_back(ReportDuplicate(duplicate, after));
    }
  }
  SortByOp(findings);
  return findings;
}

}  // namespace opcompat
