#include "history/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "compat/compare_ops.h"
#include "compat/op_rules.h"
#include "registry/successor.h"

namespace opcompat {
namespace {

using EventKind = TimelineEvent::Kind;

// Adds an event if the op's state at `when` differs from the last event. `op` is null if the op
// does not exist at that point.
void Observe(std::vector<TimelineEvent>& events, std::string when, const OpEntry* op,
             EventKind first_kind) {
  if (events.empty()) {
    if (op != nullptr) events.push_back({first_kind, std::move(when), *op});
    return;
  }
  const OpEntry last = events.back().op;
  const bool was_absent = events.back().kind == EventKind::kRemoved;
  if (op == nullptr) {
    if (!was_absent) events.push_back({EventKind::kRemoved, std::move(when), last});
    return;
  }
  Findings changes = CompareOps(last, *op);
  if (!was_absent && changes.empty()) return;
  events.push_back({was_absent ? EventKind::kReturned : EventKind::kChanged, std::move(when), *op,
                    std::move(changes)});
}

Succession SuccessionOf(const OpEntry& from, const OpEntry& to) {
  return {.from = from.name(),
          .to = to.name(),
          .attrs_to_inputs = AttrsMovedToInputs(*from.def, *to.def),
          .inputs_to_attrs = AttrsMovedToInputs(*to.def, *from.def),
          .moves = DescribeMoves(*from.def, *to.def)};
}

void AddFamily(Timeline& timeline, const Registry& registry) {
  if (const OpEntry* earlier = FindPredecessor(timeline.op.name(), registry)) {
    timeline.predecessor = SuccessionOf(*earlier, timeline.op);
  }
  // Deprecation messages can refer to each other in a cycle.
  std::set<std::string> seen{timeline.op.name()};
  for (const OpEntry* op = &timeline.op;;) {
    const OpEntry* next = FindSuccessor(*op, registry);
    if (next == nullptr || !seen.insert(next->name()).second) return;
    timeline.successors.push_back(SuccessionOf(*op, *next));
    op = next;
  }
}

}  // namespace

Timeline TimelineInHistory(std::string_view name, const History& history, const Registry& today) {
  const std::span<const OpEntry> entries = history.Find(name);
  const OpEntry* current = today.Find(name);
  if (current == nullptr && entries.empty()) {
    std::vector<std::string> names = today.Names();
    for (const auto& op : history.ops()) names.push_back(op.first);
    throw Error("{} has no op '{}'{}", today.label(), name, DidYouMean(name, names));
  }
  Timeline timeline{.op = current != nullptr ? *current : entries.back(),
                    .source = current != nullptr ? today.label() : history.label(),
                    .record = history.label()};
  if (current == nullptr) timeline.missing_from = today.label();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    Observe(timeline.events, fmt::format("entry {}", index + 1), &entries[index],
            EventKind::kFirstSeen);
  }
  if (!timeline.record.empty()) Observe(timeline.events, "today", current, EventKind::kAdded);
  AddFamily(timeline, today);
  return timeline;
}

Timeline TimelineInReleases(std::string_view name, const std::vector<Registry>& releases,
                            std::size_t chosen) {
  Timeline timeline{.record = Count(releases.size(), "bundled release"), .has_gaps = true};
  for (std::size_t index = 0; index < releases.size(); ++index) {
    const Registry& release = releases[index];
    const OpEntry* op = release.Find(name);
    Observe(timeline.events, release.label(), op,
            index == 0 ? EventKind::kFirstSeen : EventKind::kAdded);
    if (op != nullptr && (index <= chosen || timeline.source.empty())) {
      timeline.op = *op;
      timeline.source = release.label();
    }
  }
  if (timeline.events.empty()) {
    std::set<std::string> names;
    for (const Registry& release : releases) {
      for (const OpEntry& op : release.ops()) names.insert(op.name());
    }
    throw Error("no bundled release has an op '{}'{}", name,
                DidYouMean(name, {names.begin(), names.end()}));
  }
  if (timeline.source != releases.at(chosen).label()) {
    timeline.missing_from = releases[chosen].label();
  }
  AddFamily(timeline, releases[chosen]);
  for (Succession& step : timeline.successors) {
    step.since = std::ranges::find_if(releases, [&](const Registry& release) {
                   return release.Find(step.to) != nullptr;
                 })->label();
  }
  return timeline;
}

}  // namespace opcompat
