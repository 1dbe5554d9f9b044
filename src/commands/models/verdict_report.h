#pragma once

#include <string>
#include <vector>

#include "model/summary/advice.h"
#include "report/report.h"

namespace opcompat {

// Gives the report its title, its findings with their fixes, its lines of verdicts, and the notes
// that say which releases those rest on. `advice` has one item for each fault of `assessment`.
void ReportVerdicts(const ModelOutline& model, const Assessment& assessment,
                    const std::vector<Advice>& advice, Survey& survey, const std::string& producer,
                    const std::vector<Release>& releases, Report& report);

}  // namespace opcompat
