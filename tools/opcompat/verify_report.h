#pragma once

#include <optional>

#include "gate/gate_result.h"
#include "report/report.h"
#include "verify/verify.h"

namespace opcompat {

// Verify, with its progress on standard error if that is a terminal.
Verification VerifyWithProgress(const Registry& registry, Backend& backend, VerifyOptions options);

void AddVerification(Report& report, Verification verification,
                     std::optional<CaseTally> cases = {});

// For `check --verify`: runs the reference kernels on what the change touched. Sets the result's
// doubt if the ops are not known in full, as for a patch without its files.
void VerifyChange(GateResult& result, Report& report);

}  // namespace opcompat
