#include "kernels/inputs/tensor_slices.h"

namespace opcompat {
namespace {

template <typename T>
void AppendSlices(std::vector<T>& to, const std::vector<T>& from, std::int64_t outer_count,
                  std::int64_t axis_size, const std::vector<std::int64_t>& positions) {
  if (from.empty()) return;
  const std::int64_t length = std::ssize(from) / (outer_count * axis_size);
  for (std::int64_t outer = 0; outer < outer_count; ++outer) {
    for (const std::int64_t position : positions) {
      const auto first = from.begin() + (outer * axis_size + position) * length;
      to.insert(to.end(), first, first + length);
    }
  }
}

}  // namespace

Tensor PickAlong(const Tensor& tensor, int axis, const std::vector<std::int64_t>& positions) {
  Tensor picked{.dtype = tensor.dtype, .shape = tensor.shape};
  picked.shape[axis] = std::ssize(positions);
  const std::int64_t outer_count = NumElements({tensor.shape.begin(), tensor.shape.begin() + axis});
  AppendSlices(picked.bytes, tensor.bytes, outer_count, tensor.shape[axis], positions);
  AppendSlices(picked.strings, tensor.strings, outer_count, tensor.shape[axis], positions);
  return picked;
}

}  // namespace opcompat
