#pragma once

#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/history.h"

namespace opcompat {

struct PastRelease {
  // As the user named it.
  std::string name{};
  Registry ops{};
};

struct FirstHistory {
  // Every signature of the releases, except those that the last release breaks.
  History history{};
  // A warning for each break that one of the releases shipped.
  Findings shipped_breaks{};
};

// `releases` are ordered oldest first.
FirstHistory HistoryOfReleases(const std::vector<PastRelease>& releases);

}  // namespace opcompat
