#pragma once

#include <optional>

#include "registry/finding.h"

namespace opcompat {

// How a run ends. Formats use this so that a report never looks like a pass when the exit code is
// not 0.
struct RunOutcome {
  // Empty if no finding fails a run.
  std::optional<Severity> fail_on = Severity::kError;
  // True if the exit code is not 0, whether because of a finding or for another reason.
  bool has_failed = false;
  bool has_verdict = true;

  bool IsFailedBy(const Finding& finding) const {
    return finding.IsLive() && fail_on && finding.severity >= *fail_on;
  }
};

}  // namespace opcompat
