#pragma once

#include <string>
#include <vector>

#include "gate/gate_result.h"
#include "report/report.h"
#include "source/sources.h"

namespace opcompat {

// `check --model`: adds which of the models at `paths` today's ops break.
void CheckModels(const std::vector<std::string>& paths, const GateResult& gate, Sources& sources,
                 Report& report);

}  // namespace opcompat
