#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "gate/change.h"
#include "gate/project_state.h"

// What it means for the verdict that some files of a change cannot be seen.
namespace opcompat {

struct Blindness {
  // Why there can be no verdict; empty if there can.
  std::string doubt{};
  // Why only some of the base's ops are known, although its history is; empty if all are.
  std::string base_gap{};
  // A sentence for each place that may hold ops, but that the change leaves alone.
  std::vector<std::string> notes{};
};

// Throws if a hidden place holds all of the ops or the whole history.
Blindness AssessHiddenPlaces(const ProjectSpec& spec, const Change& change,
                             const ProjectState& base, const ProjectState& today);

// For an `error` in loading either side. Throws a better one if a hidden place may be its cause.
void BlameHiddenPlaces(const ProjectSpec& spec, const Change& change, const ProjectState& base,
                       const ProjectState& today, const Error& error);

}  // namespace opcompat
