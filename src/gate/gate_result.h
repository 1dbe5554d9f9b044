#pragma once

#include <optional>
#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/history.h"
#include "registry/registry.h"

namespace opcompat {

// The files of a project, as the user or the search named them. Each is a source spelling.
struct ProjectPaths {
  std::string folder = ".";
  std::optional<std::string> ops{}, history{};
};

// A project at one time. Either part may not exist.
struct ProjectState {
  std::optional<Registry> ops{};
  std::optional<History> history{};
  // Why there are no ops although there is a file of them.
  std::string ops_error{};
  // Of a base: what there is to say about how its C++ was read.
  Findings reading_findings{};
};

// What `check` found, however it was asked.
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
};

}  // namespace opcompat
