#include "kernels/ops/image/image_cases.h"

#include <algorithm>

#include "kernels/inputs/common_cases.h"

namespace opcompat::inputs {

std::vector<Input> HardImages(pb::DataType dtype, const Shape& shape) {
  std::vector<Input> images{EdgeData(shape), Data(shape, Fill::kWide)};
  const judge::FloatFormat* format = judge::FloatFormatOf(dtype);
  if (format == nullptr) return images;
  // Most image ops give floats, whatever they take.
  const judge::Real large =
      0.625L * std::min(format->max(), judge::FloatFormatOf(pb::DT_FLOAT)->max());
  std::vector<judge::Number> alternating(NumElements(shape));
  for (std::int64_t i = 0; i < std::ssize(alternating); ++i) {
    alternating[i] = i / shape.back() % 2 == 0 ? large : -0.7L * large;
  }
  std::vector<judge::Number> one_infinity(NumElements(shape), 1);
  one_infinity[0] = judge::kInfinity;
  images.insert(images.end(),
                {Constant(shape, large), Values(shape, alternating), Values(shape, one_infinity)});
  return images;
}

void AddPlaneSums(CaseSet& cases, const PlaneSum& sample) {
  for (const bool is_tall : {false, true}) {
    cases.AddLongSums([=](std::int64_t count, judge::Real term) {
      // The longest sums have several lines, since float cannot place very many pixels in one.
      const std::int64_t length = std::min(count, kManyOnes), lines = (count - 1) / length + 1;
      return is_tall ? sample(length, lines, term) : sample(lines, length, term);
    });
  }
}

}  // namespace opcompat::inputs
