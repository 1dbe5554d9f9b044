#include "verify/compare/extreme_values.h"

#include "kernels/judge/numbers.h"

namespace opcompat {

bool IsExtreme(const Tensor& tensor, std::int64_t offset) {
  constexpr judge::Real kLargestOrdinary = 0x1p40L;
  if (judge::FloatFormatOf(tensor.dtype) == nullptr) return false;
  const judge::Real size = judge::Magnitude(judge::Load(tensor, offset));
  return size != 0 && !(size <= kLargestOrdinary && size >= 1 / kLargestOrdinary);
}

bool HasExtremeElement(const Tensor& tensor) {
  for (std::int64_t offset = 0, size = tensor.size(); offset < size; ++offset) {
    if (IsExtreme(tensor, offset)) return true;
  }
  return false;
}

bool HasExtremeOrLimitElement(const Tensor& tensor) {
  const judge::FloatFormat* format = judge::FloatFormatOf(tensor.dtype);
  if (format == nullptr && !IsPlainInteger(tensor.dtype)) return false;
  const judge::Real limit =
      format != nullptr ? format->max() : judge::IntegerRangeOf(tensor.dtype).highest;
  for (std::int64_t offset = 0, size = tensor.size(); offset < size; ++offset) {
    if (IsExtreme(tensor, offset) || judge::Magnitude(judge::Load(tensor, offset)) > limit / 2)
      return true;
  }
  return false;
}

}  // namespace opcompat
