#pragma once

#include <vector>

#include "kernels/inputs/case_set.h"

// Hard inputs for the ops that combine the elements of a row.
namespace opcompat::inputs {

// Matrices in the dtype of the op's first input. Their rows put the dtype's finite limits, its
// infinities, NaN and ordinary numbers beside each other, in each order.
std::vector<Input> RowsOfLimits(CaseSet& cases);

// The transpose of one of those matrices.
Input RowsAsColumns(const Input& matrix);

// The least count that wraps to zero in an integer dtype of at most 16 bits, and 0 for other
// dtypes.
std::int64_t CountThatWraps(pb::DataType dtype);

}  // namespace opcompat::inputs
