#pragma once

#include <string>
#include <vector>

#include "gate/project_state.h"
#include "registry/finding.h"

namespace opcompat {

// What `check` found, in any of its modes: plain, --base, --staged or --patch.
struct GateResult {
  std::string title{};
  Findings findings{};
  std::vector<std::string> notes{};
  // Why the check could not decide between pass and fail, or empty if it could. There may be
  // findings either way.
  std::string doubt{};
  // Today's ops and history, as far as they are known.
  ProjectState today{};
  // The project before the change; empty for a plain check.
  ProjectState base{};
  // True if the change was compared with a commit, in which case edits to the history are detected.
  bool has_base_commit = false;
};

}  // namespace opcompat
