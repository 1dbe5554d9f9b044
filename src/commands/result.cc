#include "commands/result.h"

#include <algorithm>

#include "report/formats.h"

namespace opcompat {

ExitCode ExitCodeOf(const CommandResult& result, std::optional<Severity> fail_on) {
  if (!result.doubt.empty()) return ExitCode::kCouldNotCheck;
  const RunOutcome threshold{.fail_on = fail_on};
  const auto fails = [&](const Finding& finding) { return threshold.IsFailedBy(finding); };
  if (!result.has_failed && std::ranges::none_of(result.report.findings, fails))
    return ExitCode::kPassed;
  return result.is_incomplete ? ExitCode::kCouldNotCheck : ExitCode::kFailed;
}

}  // namespace opcompat
