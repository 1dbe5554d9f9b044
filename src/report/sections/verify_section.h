#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "report/report.h"
#include "verify/cell.h"

namespace opcompat {

// Returns the table of ops by dtypes, with the reasons for untested cells. `cases` is set only for
// a run of recorded cases.
std::shared_ptr<const Section> MakeVerifySection(std::vector<Cell> cells,
                                                 std::optional<CaseTally> cases = {});

}  // namespace opcompat
