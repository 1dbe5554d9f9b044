#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "kernels/judge/arithmetic.h"
#include "kernels/judge/definitions.h"
#include "kernels/ops/image/float_result.h"

// The judge describes resampling by its taps: the source pixels, along one axis, that a pixel of
// the result is a weighted sum of. A gradient is checked with the transposed taps of its forward
// op.
namespace opcompat::judge {

// In place of a pixel: the value that the op puts around the image.
inline constexpr std::int64_t kFillPixel = -1;

struct Tap {
  std::int64_t pixel;
  Real weight;
  // How far off a kernel's weight may be.
  Real error = 0;
  // True if a kernel may do arithmetic on the pixel that makes NaN of an infinity.
  bool is_blended = true;
};
using Taps = std::vector<Tap>;

// Each set of taps that is right. There are several where a position is within a rounding error of
// a step, and none where there would be too many to list.
using TapChoices = std::vector<Taps>;
// For each pixel of the result.
using AxisTaps = std::vector<TapChoices>;

using WeightsByPixel = std::map<std::int64_t, Real>;

// The accuracy of a filter's weights, relative to the largest of them.
struct FilterAccuracy {
  // How fast they change with the position, between their steps.
  Real slope = 0;
  // The rounding errors in computing and applying them.
  Real roundings = 0;
};

TapChoices TapsNear(FloatResult position, FilterAccuracy accuracy,
                    const std::function<WeightsByPixel(Real position)>& weights_at);

// Says which pixel stands at an index that may be outside the image.
using EdgeRule = std::function<std::int64_t(std::int64_t index)>;
EdgeRule RepeatEdges(std::int64_t size);

// In these, whole positions are the centres of pixels. A tie for the nearest goes up.
WeightsByPixel NearestWeights(Real position, const EdgeRule& pixel_at);
WeightsByPixel LinearWeights(Real position, const EdgeRule& pixel_at);
FilterAccuracy LinearAccuracy(FloatResult position);

// Keys' cubic kernel, as the Hermite spline that has the slope `slope` at a distance of 1.
Real HermiteKernel(Real distance, Real slope);
WeightsByPixel NormalizedWeights(WeightsByPixel weights);

// Far outside an image, positions are all alike unless the image repeats.
FloatResult KeptNearImage(FloatResult position, std::int64_t size);

// Adds one of `more` to each of `choices`, in every way.
void AppendTaps(TapChoices& choices, const TapChoices& more);
AxisTaps TransposedTaps(const AxisTaps& taps, std::int64_t source_size);

// The right values of one pixel of a result.
class WeightedSum {
 public:
  using PixelReader = std::function<Real(std::int64_t row, std::int64_t column)>;

  // The terms are added in `sum_dtype`. That differs from `dtype` only in a double result of
  // floats.
  WeightedSum(pb::DataType dtype, pb::DataType sum_dtype);
  explicit WeightedSum(pb::DataType dtype) : WeightedSum(dtype, dtype) {}

  void Add(const TapChoices& rows, const TapChoices& columns, const PixelReader& read);
  Element Result() const;

 private:
  // The sum for one choice of taps.
  struct Choice {
    Summation sum;
    std::int64_t term_count = 0;
    Real weight_error = 0, largest_pixel = 0;
    std::vector<Real> non_finite_results{};
  };

  void AddTerm(Choice& choice, const Tap& row, const Tap& column, Real pixel) const;
  Element ResultOfChoice(const Choice& choice) const;

  pb::DataType dtype_, sum_dtype_;
  // Of the arithmetic on a pixel, which is at least as wide as float.
  const FloatFormat* format_;
  std::vector<Choice> choices_;
};

// Reads one channel of one of `images`.
WeightedSum::PixelReader ChannelReader(const Array& images, std::int64_t image,
                                       std::int64_t channel, Real fill = 0);

// The taps of an op that makes `to` pixels of `from`, along the height (0) or the width (1).
using TapsOfAxis = std::function<AxisTaps(int axis, std::int64_t from, std::int64_t to)>;

// The shape that `images` have at another `size`.
Shape ResizedShape(const Array& images, const Index& size);
// The result of resampling `images` to `size`, as floats.
Array ResampledImages(const Array& images, const Index& size, const TapsOfAxis& taps_of);
// The gradient of that with respect to images of this dtype and shape.
Array ResamplingGradient(const Array& gradient, pb::DataType dtype, const Shape& shape,
                         const TapsOfAxis& taps_of);

// A gradient in double that is made of floats need only be as accurate as they are.
pb::DataType GradientSumDtype(const Array& gradient, pb::DataType dtype);

}  // namespace opcompat::judge
