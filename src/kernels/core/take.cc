#include "kernels/core/take.h"

#include <cstring>
#include <utility>

#include "base/limits.h"

namespace opcompat::kernels {
namespace {

// Each sum of one offset from every list, with the last list varying fastest.
Indices OuterSum(const std::vector<Indices>& lists) {
  Indices sums{0};
  for (const Indices& list : lists) {
    Indices next;
    next.reserve(sums.size() * list.size());
    for (const std::int64_t sum : sums) {
      for (const std::int64_t offset : list) {
        next.push_back(sum == kPadding || offset == kPadding ? kPadding : sum + offset);
      }
    }
    sums = std::move(next);
  }
  return sums;
}

// Takes `grid[i]` along axis `order[i]`.
Tensor TakeGridInOrder(const Tensor& source, std::vector<Indices> grid, const Indices& order,
                       const Tensor* fill) {
  Shape shape;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    shape.push_back(std::ssize(grid[i]));
    const std::int64_t stride = ProductOf(Tail(source.shape, order[i] + 1));
    for (std::int64_t& index : grid[i]) index = index == kPadding ? kPadding : index * stride;
  }
  const Indices offsets = NumElements(shape) == 0 ? Indices{} : OuterSum(grid);
  return Take(source, offsets, shape, fill);
}

void TakeStrings(const Tensor& source, const Indices& offsets, const Tensor* fill, Tensor& result) {
  std::size_t total_bytes = 0;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (offsets[i] == kPadding && fill == nullptr) continue;
    result.strings[i] = offsets[i] == kPadding ? fill->strings[0] : source.strings[offsets[i]];
    total_bytes += result.strings[i].size();
    if (total_bytes > kMaxTextBytes) {
      throw NoKernel("the result is past the limit of {} MiB of strings",
                     kMaxTextBytes / kMebibyte);
    }
  }
}

}  // namespace

Indices Sequence(std::int64_t count, std::int64_t first, std::int64_t step) {
  Indices indices(NumElements({count}));
  for (std::int64_t i = 0; i < count; ++i) indices[i] = first + i * step;
  return indices;
}

Tensor Take(const Tensor& source, const Indices& offsets, Shape shape, const Tensor* fill) {
  Tensor result = Tensor::Zeros(source.dtype, std::move(shape));
  if (source.dtype == pb::DT_STRING) {
    TakeStrings(source, offsets, fill, result);
    return result;
  }
  const std::size_t size = ElementSize(source.dtype);
  std::uint8_t* next = result.bytes.data();
  for (const std::int64_t offset : offsets) {
    if (offset != kPadding) {
      std::memcpy(next, source.bytes.data() + offset * size, size);
    } else if (fill != nullptr) {
      std::memcpy(next, fill->bytes.data(), size);
    }
    next += size;
  }
  return result;
}

std::vector<Indices> AllIndices(const Shape& shape) {
  std::vector<Indices> grid;
  for (const std::int64_t size : shape) grid.push_back(Sequence(size));
  return grid;
}

Tensor TakeGrid(const Tensor& source, const std::vector<Indices>& grid, const Tensor* fill) {
  return TakeGridInOrder(source, grid, Sequence(source.rank()), fill);
}

Tensor TakeAlong(const Tensor& source, int axis, Indices indices) {
  std::vector<Indices> grid = AllIndices(WithoutAxis(source.shape, axis));
  grid.insert(grid.begin() + axis, std::move(indices));
  return TakeGrid(source, grid);
}

Tensor Reshaped(Tensor tensor, Shape shape) {
  tensor.shape = std::move(shape);
  return tensor;
}

Tensor Transposed(const Tensor& source, const Indices& order) {
  if (order == Sequence(source.rank())) return source;
  return TakeGridInOrder(source, AllIndices(Permuted(source.shape, order)), order, nullptr);
}

Tensor Broadcast(const Tensor& source, const Shape& shape) {
  if (source.shape == shape) return source;
  const Shape aligned = Chain(Shape(shape.size() - source.shape.size(), 1), source.shape);
  std::vector<Indices> grid(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    grid[axis] = Sequence(shape[axis], 0, aligned[axis] == 1 ? 0 : 1);
  }
  return TakeGrid(Reshaped(source, aligned), grid);
}

Tensor Padded(const Tensor& source, const Indices& amounts, const Tensor* fill) {
  std::vector<Indices> grid(source.shape.size());
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    const std::int64_t size = source.shape[axis];
    grid[axis] = Sequence(size + amounts[2 * axis] + amounts[2 * axis + 1], -amounts[2 * axis]);
    for (std::int64_t& index : grid[axis]) index = index < 0 || index >= size ? kPadding : index;
  }
  return TakeGrid(source, grid, fill);
}

Tensor EndToEnd(const std::vector<const Tensor*>& parts) {
  Tensor whole{.dtype = parts.front()->dtype, .shape = {0}};
  for (const Tensor* part : parts) {
    whole.shape[0] += part->size();
    whole.bytes.insert(whole.bytes.end(), part->bytes.begin(), part->bytes.end());
    whole.strings.insert(whole.strings.end(), part->strings.begin(), part->strings.end());
  }
  return whole;
}

}  // namespace opcompat::kernels
