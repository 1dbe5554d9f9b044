#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/dims.h"

// Moves elements of any dtype. An op that only moves data works out where each element comes from.
namespace opcompat::kernels {

// In place of an index: the element is padding.
inline constexpr std::int64_t kPadding = -1;

// `count` indices from `first` on.
Indices Sequence(std::int64_t count, std::int64_t first = 0, std::int64_t step = 1);

// The elements of `source` at the row-major `offsets`. Padding is the scalar `fill`, else zero.
Tensor Take(const Tensor& source, const Indices& offsets, Shape shape,
            const Tensor* fill = nullptr);

// Every index along each axis, for the caller to change some.
std::vector<Indices> AllIndices(const Shape& shape);

// The elements at each combination of one index an axis.
Tensor TakeGrid(const Tensor& source, const std::vector<Indices>& grid,
                const Tensor* fill = nullptr);

// The given slices along one axis.
Tensor TakeAlong(const Tensor& source, int axis, Indices indices);

Tensor Reshaped(Tensor tensor, Shape shape);
// Axis i of the result is axis order[i] of the source.
Tensor Transposed(const Tensor& source, const Indices& order);
Tensor Broadcast(const Tensor& source, const Shape& shape);
// `amounts` has the padding before and after each axis in turn. A negative amount crops.
Tensor Padded(const Tensor& source, const Indices& amounts, const Tensor* fill = nullptr);

// The elements of all `parts`, which have one dtype, in one vector.
Tensor EndToEnd(const std::vector<const Tensor*>& parts);

}  // namespace opcompat::kernels
