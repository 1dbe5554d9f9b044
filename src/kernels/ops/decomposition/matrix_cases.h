#pragma once

#include <functional>
#include <vector>

#include "kernels/inputs/random_inputs.h"

// Matrices with a known structure, for the cases of decompositions and solves.
namespace opcompat::inputs {

// From 16 rows on, Eigen switches to a blocked LU decomposition and a divide-and-conquer SVD.
inline constexpr std::int64_t kLargeMatrix = 19;

// Makes a batch of matrices of that shape.
using MatrixKind = Input (*)(CaseSet&, const Shape&);

// Well-conditioned, since the diagonal outweighs the rest. So is each triangle of them.
Input DominantMatrices(CaseSet& cases, const Shape& shape);
// Well-conditioned, but elimination fails on them unless it exchanges rows.
Input MatricesThatNeedPivoting(CaseSet& cases, const Shape& shape);
Input HermitianMatrices(CaseSet& cases, const Shape& shape);
Input PositiveDefiniteMatrices(CaseSet& cases, const Shape& shape);

// Replaces each element of matrices whose values are listed. `change` gets its row, column and
// value.
Input WithEntriesChanged(
    Input matrices,
    const std::function<judge::Number(std::int64_t, std::int64_t, judge::Number)>& change);
// NaN on the side of the diagonal that an op must not read.
Input WithNanOutsideTriangle(Input matrices, bool is_lower);

// For an op with one input: a batch, the sizes that have code of their own, extreme scales, empty
// input and wrong shapes.
void AddSquareMatrices(CaseSet& cases, MatrixKind kind, const Attrs& attrs = {});

}  // namespace opcompat::inputs
