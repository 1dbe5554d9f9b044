#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "report/report.h"
#include "verify/cell.h"

namespace opcompat {

// Returns a table of ops by dtypes for each mode, with the reasons for untested cells. The cells of
// each mode must be next to each other. `cases` is set only for
// a run of recorded cases.
std::shared_ptr<const Section> MakeVerifySection(std::vector<Cell> cells,
                                                 std::optional<CaseTally> cases = {});

}  // namespace opcompat
