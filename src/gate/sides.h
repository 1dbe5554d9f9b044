#pragma once

#include "gate/baseline/base_state.h"
#include "gate/change.h"
#include "gate/hidden_places.h"
#include "gate/outranked_history.h"

namespace opcompat {

// A project on both sides of a change.
struct Sides {
  ProjectState today{}, base{};
  BaseFiles base_files{};
  OutrankedHistories outranked{};
  // True if entries were added to the base's history from a stale history beside it.
  bool has_base_borrowed = false;
  Blindness blindness{};
};

// Reads each side with its own config. Pass an earlier result as `same_today` to reuse today's side
// when it is judged against a second base. Throws if today's files, or the base's history, cannot
// be read.
Sides LoadSides(Sources& sources, const ProjectSpec& named, const ProposedChange& change,
                const Sides* same_today = nullptr);

}  // namespace opcompat
