#pragma once

#include <optional>
#include <vector>

#include "kernels/inputs/random.h"
#include "kernels/judge/numbers.h"

namespace opcompat::inputs {

// What the elements of a generated tensor are like. Each has a meaning in every storable dtype.
enum class Fill {
  kOrdinary,  // near 1 in size; integers small enough to be multiplied
  kPositive,  //
  kWhole,     // small whole numbers, whose sums and products are exact
  kWide,      // of any size that the dtype holds
  kEdges,     // drawn from EdgeValues
  kDistinct,  // no two alike, as far as the dtype allows
  kNearOne,   // so that a long product stays in range
  kOnes,      //
};

Tensor RandomTensor(pb::DataType dtype, const Shape& shape, Fill fill, Random& random);

// Floats are rounded. Absent for strings, and if an integer dtype cannot hold a value.
std::optional<Tensor> TensorWith(pb::DataType dtype, const Shape& shape,
                                 const std::vector<judge::Number>& values);

// Where kernels tend to go wrong: zeros, ties, powers of ten, limits, infinities, NaN.
std::vector<judge::Number> EdgeValues(pb::DataType dtype);

// Where an inner step of a formula, such as a square, a sum or an exponential, overflows or
// underflows although the result may not. For integers, where a narrower type would.
std::vector<judge::Number> ExtremeValues(pb::DataType dtype);

// `point` and the numbers around it, from the nearest ones to those a few percent away. A real
// dtype has none around a point that is not real, and an integer dtype has none at all.
std::vector<judge::Number> ValuesAround(judge::Number point, pb::DataType dtype);

// Every value of a dtype of one or two bytes, in vectors of a few thousand.
std::vector<Tensor> AllValues(pb::DataType dtype);

}  // namespace opcompat::inputs
