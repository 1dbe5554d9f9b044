#pragma once

#include <string>
#include <vector>

#include "kernels/case_file.h"
#include "verify/verify.h"

// Case files: running those that were recorded elsewhere, and writing our own.
namespace opcompat {

struct Replay {
  CaseTally tally{};
  // A cell for each op and dtype that the cases use, and a finding for each op that fails.
  Verification verification{};
};

// Compares by the rule for recorded cases. The selection and the seed do not count.
Replay ReplayCases(const std::vector<RecordedCase>& cases, const Registry& registry,
                   Backend& backend, const VerifyOptions& options);

// The text of a case file with the selected cases and the judge's results. It has only what the
// rule for recorded cases can fairly ask of any backend, and no sweeps.
std::string EmitCases(const Registry& registry, const VerifyOptions& options);

}  // namespace opcompat
