#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"
#include "release/release.h"

namespace opcompat {

// One thing that happened to an op.
struct TimelineEvent {
  // kFirstSeen means that the op was already present at the start of the recorded history.
  enum class Kind { kFirstSeen, kAdded, kChanged, kRemoved, kReturned };

  Kind kind = Kind::kChanged;
  // "tf:2.4.3", "entry 2" or "today".
  std::string when{};
  // The op after the event; for a removal, before it.
  OpEntry op{};
  // The differences from the op's previous signature.
  Findings changes{};
  // True if `when` is a release that was not measured.
  bool is_dated = false;
};

// The replacement of one op by another.
struct Succession {
  std::string from{}, to{};
  // The first release that has `to`. Empty if the timeline comes from a history, which has no
  // dates.
  std::string since{};
  std::vector<std::string> attrs_to_inputs{}, inputs_to_attrs{};
  // A description of the two lists above, or "" if both are empty.
  std::string moves{};
};

// An op's signature, its past, and its place in its family.
struct Timeline {
  OpEntry op{};
  // The label of the source that `op` is from.
  std::string source{};
  // If the requested source does not have the op, the label of that source.
  std::optional<std::string> missing_from{};
  // What the events were read from, or "" if there is no record of the past.
  std::string record{};
  // Sentences about the sources, and about what they do not know of the op.
  std::vector<std::string> notes{};
  std::vector<TimelineEvent> events{};
  std::optional<Succession> predecessor{};
  // From the op to its successor, from that to the next, and so on.
  std::vector<Succession> successors{};
};

// Builds the op's timeline from its history entries, followed by its definition in `today`. If
// neither has the op, throws an error that suggests the nearest name.
Timeline TimelineInHistory(std::string_view name, const History& history, const Registry& today);

// Builds the op's timeline from `releases`, which are ordered oldest first. The signature comes
// from `releases[chosen]`, or else from the nearest earlier release that has the op, or else from
// the nearest later one. Throws if no release has the op.
Timeline TimelineInReleases(std::string_view name, const std::vector<const Release*>& releases,
                            std::size_t chosen);

}  // namespace opcompat
