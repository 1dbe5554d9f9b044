#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "gate/change.h"
#include "gate/project_state.h"

// How the files of a change that cannot be seen (see HiddenPlace) affect the verdict.
namespace opcompat {

struct Blindness {
  // Why there can be no verdict; empty if there can.
  std::string doubt{};
  // Why only some of the base's ops are known, in a case where its history covers the rest. Empty
  // if all are known.
  std::string base_gap{};
  // A sentence for each place that may hold ops, but that the change leaves alone.
  std::vector<std::string> notes{};
};

// Throws if a hidden place holds all of the ops or the whole history.
Blindness AssessHiddenPlaces(const ProjectSpec& spec, const ProposedChange& change,
                             const ProjectState& base, const ProjectState& today);

// Call this when loading either side failed with `error`. If a hidden place may be the cause, it
// throws an error that says so. Otherwise it returns.
void BlameHiddenPlaces(const ProjectSpec& spec, const ProposedChange& change,
                       const ProjectState& base, const ProjectState& today, const Error& error);

}  // namespace opcompat
