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
  // Why there is no verdict, although there may be findings; empty if there is one.
  std::string doubt{};
  // Today's ops and history, as far as they are known.
  ProjectState today{};
  // The project before the change; empty for a plain check.
  ProjectState base{};
  // True if the change was compared with a commit, in which case edits to the history are detected.
  bool has_base_commit = false;
};

}  // namespace opcompat
