#pragma once

#include <optional>

#include "registry/finding.h"

namespace opcompat {

// How a run ends, so that no report looks like a pass where the exit code is not one.
struct RunOutcome {
  // Empty if no finding fails a run.
  std::optional<Severity> fail_on = Severity::kError;
  // The exit code is not 0, whether for a finding or for another cause.
  bool has_failed = false;
  bool has_verdict = true;

  bool IsFailedBy(const Finding& finding) const {
    return finding.IsLive() && fail_on && finding.severity >= *fail_on;
  }
};

}  // namespace opcompat
