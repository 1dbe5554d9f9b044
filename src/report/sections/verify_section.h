#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "report/report.h"
#include "verify/cell.h"

namespace opcompat {

// The table of ops by dtypes, and why the rest was not tested. `cases` is for recorded cases.
std::shared_ptr<const Section> MakeVerifySection(std::vector<Cell> cells,
                                                 std::optional<CaseTally> cases = {});

}  // namespace opcompat
