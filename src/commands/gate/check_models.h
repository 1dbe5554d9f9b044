#pragma once

#include <string>
#include <vector>

#include "gate/gate_result.h"
#include "report/report.h"
#include "source/sources.h"

namespace opcompat {

// Implements `check --model`: reports which of the models at `paths` are broken by today's ops.
void CheckModels(const std::vector<std::string>& paths, const GateResult& gate, Sources& sources,
                 Report& report);

}  // namespace opcompat
