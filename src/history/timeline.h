#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"

namespace opcompat {

// One thing that happened to an op.
struct TimelineEvent {
  // kFirstSeen: the record starts with the op already there.
  enum class Kind { kFirstSeen, kAdded, kChanged, kRemoved, kReturned };

  Kind kind = Kind::kChanged;
  // "tf:2.4.3", "entry 2" or "today".
  std::string when{};
  // The op after the event; for a removal, before it.
  OpEntry op{};
  // Against the signature that it had last.
  Findings changes{};
};

// One op taking over from another.
struct Succession {
  std::string from{}, to{};
  // The first release that has `to`; "" in a history, which keeps no dates.
  std::string since{};
  std::vector<std::string> attrs_to_inputs{}, inputs_to_attrs{};
  // The same in words, or "" if nothing moved.
  std::string moves{};
};

// An op's signature, its past, and its place in its family.
struct Timeline {
  OpEntry op{};
  // The label of the source that `op` is from.
  std::string source{};
  // The label of the ops that were asked about, if they lack the op.
  std::optional<std::string> missing_from{};
  // What the events were read from, or "" if there is no record of the past.
  std::string record{};
  // The record has gaps, so a change may be older than the event that shows it.
  bool has_gaps = false;
  std::vector<TimelineEvent> events{};
  std::optional<Succession> predecessor{};
  // From the op to its successor, from that to the next, and so on.
  std::vector<Succession> successors{};
};

// Through the op's history entries, and on to `today`. Throws, with the nearest name, if neither
// has the op.
Timeline TimelineInHistory(std::string_view name, const History& history, const Registry& today);

// Through `releases`, which come oldest first. The signature is that of `releases[chosen]` or else
// the nearest, earlier ones first. Throws likewise.
Timeline TimelineInReleases(std::string_view name, const std::vector<Registry>& releases,
                            std::size_t chosen);

}  // namespace opcompat
