#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/dims.h"

// Reductions of each row of a matrix, shared by the ops that reduce, pool or accumulate.
namespace opcompat::kernels {

// A matrix with a row for each result, which holds the elements along the `reduced` axes.
Tensor RowsToReduce(const Tensor& input, const std::vector<bool>& reduced);

// Reduces each row of a matrix to one element of a vector.
using RowReduction = Tensor (*)(const Tensor& rows);

// These give a vector, in the dtype of `rows`.
Tensor RowSums(const Tensor& rows);
Tensor RowProducts(const Tensor& rows);
// Divides the sum of row i by counts[i]. Integers are summed exactly, and the mean truncated.
Tensor RowMeans(const Tensor& rows, const Indices& counts);
// The same, where each count is the length of a row.
Tensor FullRowMeans(const Tensor& rows);

enum class Extreme { kLeast, kGreatest };

// NaN wins over all numbers.
Tensor RowExtremes(const Tensor& rows, Extreme extreme);
Tensor RowMinima(const Tensor& rows);
Tensor RowMaxima(const Tensor& rows);
// The first column of each row that holds its extreme. Rows must not be empty.
Indices RowExtremeColumns(const Tensor& rows, Extreme extreme);

// Adds row i of `updates` to row targets[i] of `base`, or to none if that is kPadding. Both are
// seen as matrices of `width` columns. Strings are appended, and bools combined by "or".
Tensor AddToRows(Tensor base, const Tensor& updates, const Indices& targets, std::int64_t width);

}  // namespace opcompat::kernels
