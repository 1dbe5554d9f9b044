#pragma once

#include <span>

#include "report/dtype_grid.h"
#include "verify/cell.h"

namespace opcompat {

// Returns how a cell is drawn. A pass that had no reference has a mark of its own.
CellState StateOfVerified(const Cell& cell);

// Returns a grid with a column for each mode, and a row for the dtypes of an op in which the modes
// differ in the same way. The graph mode does not say whether a result is right, so it differs from
// the others only where it fails.
DtypeGrid GridOfModeDifferences(std::span<const Cell> cells);

}  // namespace opcompat
