#include "history/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "compat/compare_ops.h"
#include "compat/op_rules.h"
#include "compat/unknown_parts.h"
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

std::vector<std::string> NotesOnOp(const OpEntry& op, const Release& release) {
  std::vector<std::string> notes;
  if (IsKnownOnlyByName(op)) {
    notes.push_back(fmt::format("Only its name is known in {}.", release.label));
  } else if (op.unknown != nullptr) {
    std::vector<std::string> parts;
    if (op.unknown->signature) parts.emplace_back("its inputs and outputs");
    for (const std::string& attr : op.unknown->attrs)
      parts.push_back(fmt::format("its attr '{}'", attr));
    parts.emplace_back("its flags");
    notes.push_back(
        fmt::format("Not known for certain in {}: {}.", release.label, JoinWithAnd(parts)));
  }
  if (release.assumed_ops.contains(op.name())) {
    notes.push_back(
        fmt::format("In {} it is assumed to be as in the nearest known release.", release.label));
  }
  if (release.python_only_ops.contains(op.name()))
    notes.emplace_back("Only the Python package loads it.");
  return notes;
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

Timeline TimelineInReleases(std::string_view name, const std::vector<const Release*>& releases,
                            std::size_t chosen) {
  Timeline timeline{.record = Count(releases.size(), "release")};
  const Release* source = nullptr;
  for (std::size_t index = 0; index < releases.size(); ++index) {
    const Release& release = *releases[index];
    const OpEntry* op = release.FindOp(name);
    Observe(timeline.events, release.label, op,
            index == 0 ? EventKind::kFirstSeen : EventKind::kAdded);
    if (!timeline.events.empty() && timeline.events.back().when == release.label)
      timeline.events.back().is_dated = release.is_dated();
    if (op != nullptr && (index <= chosen || source == nullptr)) source = &release;
  }
  if (source == nullptr) {
    std::set<std::string> names;
    for (const Release* release : releases) {
      for (const OpEntry& op : release->contents->AllOps().ops()) names.insert(op.name());
    }
    throw Error("no bundled release has an op '{}'{}", name,
                DidYouMean(name, {names.begin(), names.end()}));
  }
  timeline.op = *source->FindOp(name);
  timeline.source = source->label;
  timeline.notes = NotesOnOp(timeline.op, *source);
  if (source != releases.at(chosen)) timeline.missing_from = releases[chosen]->label;
  AddFamily(timeline, releases[chosen]->contents->AllOps());
  for (Succession& step : timeline.successors) {
    const auto has_successor = [&](const Release* release) {
      return release->FindOp(step.to) != nullptr;
    };
    step.since = (*std::ranges::find_if(releases, has_successor))->label;
  }
  return timeline;
}

}  // namespace opcompat
