#include "kernels/core/algorithms/index_tuples.h"

#include "kernels/core/integers.h"
#include "kernels/core/take.h"

namespace opcompat::kernels {

Indices TuplePositions(const OpNode& node, const Tensor& tuples, std::int64_t count,
                       const Shape& sizes) {
  const bool ignores =
      Choice(node, "bad_indices_policy", {"", "DEFAULT", "ERROR", "IGNORE"}) == "IGNORE";
  const Indices indices = IndicesIn(tuples);
  Indices positions(count);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::int64_t size = sizes[i % sizes.size()];
    std::int64_t& position = positions[i / sizes.size()];
    if (ignores && (indices[i] < 0 || indices[i] >= size)) position = kPadding;
    if (position != kPadding) position = position * size + CheckIndex(indices[i], size);
  }
  return positions;
}

Indices RowOffsets(const Indices& rows, std::int64_t width) {
  Indices offsets;
  for (const std::int64_t row : rows) {
    for (std::int64_t i = 0; i < width; ++i)
      offsets.push_back(row == kPadding ? kPadding : row * width + i);
  }
  return offsets;
}

}  // namespace opcompat::kernels
