#pragma once

#include "gate/gate_result.h"
#include "report/report.h"

namespace opcompat {

// `check --verify`: runs the reference kernels on the ops and dtypes that the change touched. Sets
// the gate's doubt if the ops are not known in full, as for a patch without its files.
void VerifyChange(GateResult& gate, Report& report);

}  // namespace opcompat
