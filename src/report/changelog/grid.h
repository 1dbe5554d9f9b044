#pragma once

#include "history/changelog.h"
#include "report/dtype_grid.h"

namespace opcompat {

// The dtypes that each type attr gained and lost over all steps. Attrs that lost any come first.
DtypeGrid GridOfDtypeChanges(const Changelog& changelog);

}  // namespace opcompat
