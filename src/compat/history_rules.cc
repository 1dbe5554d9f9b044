#include "compat/history_rules.h"

#include <fmt/format.h>

#include <array>

#include "compat/rule_families.h"
#include "compat/rules.h"

namespace opcompat {

constexpr Rule kHistoryRewritten{
    .id = "history-rewritten",
    .severity = Severity::kError,
    .why =
        "The history is the only record of what old graphs hold. Editing a past entry hides a "
        "break from TensorFlow's own check.",
    .example = "A commit deletes an attr from Foo and from Foo's history entries",
    .fix =
        "Restore the past entries, and let 'opcompat update' append. If the break is meant, "
        "waive this finding with a reason.",
};

constexpr Rule kHistoryConflict{
    .id = "history-conflict",
    .severity = Severity::kWarning,
    .why =
        "The op does not suit one of its history's entries, so the graphs of that time do not "
        "load. TensorFlow's check is silent until the op next changes, and then refuses any "
        "change.",
    .example = "Foo's first entry has an attr that its last entry lacks",
    .fix =
        "Make the op suit the entry again, or give the entry up with 'opcompat update "
        "--accept-breaking OP'.",
};

RuleList HistoryRules() {
  static constexpr std::array kRules{&kHistoryRewritten, &kHistoryConflict};
  return kRules;
}

namespace {

// Where an op's entries were: at the op that now follows, else at the last one.
Location PlaceOfGap(const History& history, const std::string& name) {
  if (history.ops().empty()) return {history.label()};
  const auto next = history.ops().upper_bound(name);
  return next != history.ops().end() ? next->second.front().location
                                     : history.ops().rbegin()->second.back().location;
}

}  // namespace

Findings FindRewrittenOps(const History& before, const History& after) {
  Findings findings;
  for (const auto& [name, old_entries] : before.ops()) {
    const std::span<const OpEntry> entries = after.Find(name);
    std::size_t kept = 0;
    std::size_t after_kept = 0;
    for (std::size_t index = 0; index < entries.size() && kept < old_entries.size(); ++index) {
      if (!SameSignature(*old_entries[kept].def, *entries[index].def)) continue;
      ++kept;
      after_kept = index + 1;
    }
    if (kept == old_entries.size()) continue;
    findings.push_back(
        MakeChange(kHistoryRewritten, Breaks::kOldGraphs, name, "",
                   entries.empty() ? "the op's history was deleted"
                                   : fmt::format("history entry {} of {} was changed or deleted",
                                                 kept + 1, old_entries.size()),
                   entries.empty() ? PlaceOfGap(after, name)
                                   : entries[std::min(after_kept, entries.size() - 1)].location));
  }
  return findings;
}

}  // namespace opcompat
