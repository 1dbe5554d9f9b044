#pragma once

#include <optional>
#include <string>

#include "report/report.h"

namespace opcompat {

enum class ExitCode { kPassed = 0, kFailed = 1, kCouldNotCheck = 2 };

// What a command found. The config's severities and waivers are applied already.
struct CommandResult {
  Report report{};
  // True if the command fails whatever its findings are.
  bool has_failed = false;
  // True if some input could not be read, so that a failure may be a false one.
  bool is_incomplete = false;
  // Why there is no verdict; empty if there is one.
  std::string doubt{};
};

// A finding fails the run if its severity is at least `fail_on`. With nullopt, no finding does.
ExitCode ExitCodeOf(const CommandResult& result,
                    std::optional<Severity> fail_on = Severity::kError);

}  // namespace opcompat
