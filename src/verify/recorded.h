#pragma once

#include <string_view>
#include <vector>

#include "kernels/case_file.h"
#include "verify/compare/fault.h"
#include "verify/verify.h"

// Runs the cases of a case file.
namespace opcompat {

// Compares by the rule for recorded cases, and adds each case to `tally`. The selection and the
// seed do not count. Returns a cell for each op and dtype that the cases use, and a finding for
// each way in which an op fails.
Verification ReplayCases(const std::vector<RecordedCase>& cases, const Registry& registry,
                         Backend& backend, const VerifyOptions& options, CaseTally& tally);

// Compares the outcome of `call` with the case that it came from. `reference` is the op whose
// tolerance applies.
OutcomeCheck CompareWithRecord(const RecordedCase& recorded, std::string_view reference,
                               const OpCall& call, const Outcome& outcome);

}  // namespace opcompat
