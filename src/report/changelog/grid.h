#pragma once

#include "history/changelog.h"
#include "report/dtype_grid.h"

namespace opcompat {

// Returns the dtypes that each type attr gained and lost over all steps. Losses come first, then
// the rarer changes, so that a dtype added to a hundred ops does not bury the rest.
DtypeGrid GridOfDtypeChanges(const Changelog& changelog);

}  // namespace opcompat
