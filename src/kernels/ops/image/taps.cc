#include "kernels/ops/image/taps.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace opcompat::judge {
namespace {

constexpr std::size_t kMostTapChoices = 256;

Real LargestWeight(const WeightsByPixel& weights) {
  Real largest = 0;
  for (const auto& [pixel, weight] : weights) largest = std::max(largest, std::abs(weight));
  return largest;
}

Real LargestChange(WeightsByPixel a, const WeightsByPixel& b) {
  for (const auto& [pixel, weight] : b) a[pixel] -= weight;
  return LargestWeight(a);
}

void AddOnce(std::vector<Real>& values, Real value) {
  const auto is_same = [&](Real x) { return x == value || (std::isnan(x) && std::isnan(value)); };
  if (std::ranges::none_of(values, is_same)) values.push_back(value);
}

Array ApplyTaps(const Array& images, const AxisTaps& rows, const AxisTaps& columns,
                pb::DataType dtype, pb::DataType sum_dtype) {
  const Shape shape{images.shape[0], std::ssize(rows), std::ssize(columns), images.shape[3]};
  return Build(dtype, shape, [&](const Index& at) {
    WeightedSum sum(dtype, sum_dtype);
    sum.Add(rows[at[1]], columns[at[2]], ChannelReader(images, at[0], at[3]));
    return sum.Result();
  });
}

}  // namespace

TapChoices TapsNear(FloatResult position, FilterAccuracy accuracy,
                    const std::function<WeightsByPixel(Real)>& weights_at) {
  // With a larger error, the three positions that are tried might skip a step.
  if (!(position.error < 0.25L)) return {};
  const Real relative_error = accuracy.roundings * kFloatEpsilon + accuracy.slope * position.error;
  std::vector<WeightsByPixel> choices{weights_at(position.value)};
  for (const Real end : {position.lowest(), position.highest()}) {
    if (end == position.value) continue;
    WeightsByPixel weights = weights_at(end);
    if (LargestChange(weights, choices[0]) > relative_error * LargestWeight(choices[0])) {
      choices.push_back(std::move(weights));
      continue;
    }
    // A kernel that rounds the position may reach a further pixel.
    for (const auto& [pixel, weight] : weights) choices[0].try_emplace(pixel, 0);
  }
  const bool is_blended = accuracy.slope > 0 || accuracy.roundings > 0;
  TapChoices all_taps;
  for (const WeightsByPixel& weights : choices) {
    const Real error = relative_error * LargestWeight(weights);
    Taps& taps = all_taps.emplace_back();
    for (const auto& [pixel, weight] : weights) taps.push_back({pixel, weight, error, is_blended});
  }
  return all_taps;
}

EdgeRule RepeatEdges(std::int64_t size) {
  return [size](std::int64_t index) { return std::clamp<std::int64_t>(index, 0, size - 1); };
}

WeightsByPixel NearestWeights(Real position, const EdgeRule& pixel_at) {
  return {{pixel_at(static_cast<std::int64_t>(std::floor(position + 0.5L))), 1}};
}

WeightsByPixel LinearWeights(Real position, const EdgeRule& pixel_at) {
  WeightsByPixel weights;
  for (const Real index : {std::floor(position), std::floor(position) + 1}) {
    weights[pixel_at(static_cast<std::int64_t>(index))] += 1 - std::abs(position - index);
  }
  return weights;
}

FilterAccuracy LinearAccuracy(FloatResult position) {
  // Kernels may compute a + (b - a) * weight, whose terms are as large as the pixels themselves.
  const bool is_on_pixel = position.error == 0 && position.value == std::floor(position.value);
  return {.slope = 2, .roundings = is_on_pixel ? 0.0L : 4.0L};
}

Real HermiteKernel(Real distance, Real slope) {
  const Real piece = std::floor(std::abs(distance)), t = std::abs(distance) - piece, u = 1 - t;
  if (piece == 0) return (1 + 2 * t) * u * u - slope * t * t * u;
  return piece == 1 ? slope * t * u * u : 0;
}

WeightsByPixel NormalizedWeights(WeightsByPixel weights) {
  Real total = 0;
  for (const auto& [pixel, weight] : weights) total += weight;
  for (auto& [pixel, weight] : weights) weight /= total;
  return weights;
}

FloatResult KeptNearImage(FloatResult position, std::int64_t size) {
  const Real before = -2, after = static_cast<Real>(size + 1);
  if (position.highest() < before) return before;
  return position.lowest() > after ? FloatResult(after) : position;
}

void AppendTaps(TapChoices& choices, const TapChoices& more) {
  if (more.empty() || choices.size() * more.size() > kMostTapChoices) return choices.clear();
  const std::size_t count = choices.size();
  choices.reserve(count * more.size());
  for (std::size_t i = count; i < count * more.size(); ++i) choices.push_back(choices[i - count]);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Taps& added = more[i / count];
    choices[i].insert(choices[i].end(), added.begin(), added.end());
  }
}

AxisTaps TransposedTaps(const AxisTaps& taps, std::int64_t source_size) {
  AxisTaps transposed(source_size, TapChoices(1));
  for (std::int64_t target = 0; target < std::ssize(taps); ++target) {
    const TapChoices& choices = taps[target];
    if (choices.empty()) return AxisTaps(source_size);
    std::map<std::int64_t, TapChoices> by_source;
    for (std::size_t choice = 0; choice < choices.size(); ++choice) {
      for (Tap tap : choices[choice]) {
        const std::int64_t source = std::exchange(tap.pixel, target);
        by_source.try_emplace(source, choices.size()).first->second[choice].push_back(tap);
      }
    }
    by_source.erase(kFillPixel);
    for (const auto& [source, more] : by_source) AppendTaps(transposed[source], more);
  }
  return transposed;
}

WeightedSum::WeightedSum(pb::DataType dtype, pb::DataType sum_dtype)
    : dtype_(dtype),
      sum_dtype_(sum_dtype),
      format_(FloatFormatOf(sum_dtype == pb::DT_DOUBLE ? pb::DT_DOUBLE : pb::DT_FLOAT)),
      choices_{{Summation(sum_dtype)}} {}

void WeightedSum::Add(const TapChoices& rows, const TapChoices& columns, const PixelReader& read) {
  if (choices_.size() * rows.size() * columns.size() > kMostTapChoices) return choices_.clear();
  for (const Choice& before : std::exchange(choices_, {})) {
    for (const Taps& row_taps : rows) {
      for (const Taps& column_taps : columns) {
        Choice& choice = choices_.emplace_back(before);
        for (const Tap& row : row_taps) {
          for (const Tap& column : column_taps) {
            AddTerm(choice, row, column, read(row.pixel, column.pixel));
          }
        }
      }
    }
  }
}

void WeightedSum::AddTerm(Choice& choice, const Tap& row, const Tap& column, Real pixel) const {
  const Real weight = row.weight * column.weight, size = std::abs(pixel);
  const Real error =
      row.error * std::abs(column.weight) + column.error * (std::abs(row.weight) + row.error);
  const bool is_blended = row.is_blended || column.is_blended;
  // A pixel whose weight may be zero need not pass an infinity or a NaN on.
  if (std::abs(weight) > (std::isfinite(pixel) ? 0 : error)) {
    choice.sum.Add(weight * pixel);
    ++choice.term_count;
  }
  if (std::isfinite(pixel)) {
    choice.weight_error += error * size;
    if (weight != 0) choice.largest_pixel = std::max(choice.largest_pixel, size);
    // A subnormal pixel, product or difference may be flushed to zero.
    if (size > 0 && (error > 0 || size < format_->min_normal())) {
      choice.weight_error += format_->min_normal() * std::max<Real>(1, std::abs(weight));
    }
  }
  // A kernel may convert a double to float first, which makes a huge one infinite.
  if (size <= format_->max() || !is_blended) return;
  AddOnce(choice.non_finite_results, kNan);
  for (const Real end : {weight - error, weight + error}) {
    AddOnce(choice.non_finite_results, end * pixel * kInfinity);
  }
}

Element WeightedSum::ResultOfChoice(const Choice& choice) const {
  Element sum = choice.sum.Sum();
  if (!sum.IsSpecified() || FloatFormatOf(dtype_) == nullptr) return sum;
  const bool is_copy = choice.term_count <= 1 && choice.weight_error == 0;
  const Real error = is_copy ? 0 : ErrorOf(sum, sum_dtype_) + choice.weight_error;
  Element result = WithinError(sum.real(), error, std::max(sum.size, choice.largest_pixel), dtype_);
  result.is_sum = !is_copy;
  for (const Real other : choice.non_finite_results) result = Either(result, Exactly(other));
  return result;
}

Element WeightedSum::Result() const {
  if (choices_.empty()) return Unspecified();
  Element result = ResultOfChoice(choices_.back());
  for (std::size_t i = choices_.size() - 1; i-- > 0;) {
    result = Either(ResultOfChoice(choices_[i]), std::move(result));
  }
  return result;
}

WeightedSum::PixelReader ChannelReader(const Array& images, std::int64_t image,
                                       std::int64_t channel, Real fill) {
  const std::int64_t height = images.shape[1], width = images.shape[2], depth = images.shape[3];
  return [=, &images](std::int64_t row, std::int64_t column) {
    if (row == kFillPixel || column == kFillPixel) return fill;
    return images.elements[((image * height + row) * width + column) * depth + channel].real();
  };
}

Shape ResizedShape(const Array& images, const Index& size) {
  Require(images.rank() == 4 && size.size() == 2, "the ranks are wrong");
  Require(size[0] > 0 && size[1] > 0, "a height and a width must be positive");
  if (NumElements(From(images.shape, 1)) == 0) throw UnspecifiedCall("an empty image");
  Shape shape{images.shape[0], size[0], size[1], images.shape[3]};
  // An empty batch must not hide a size that is past the limit.
  NumElements(shape);
  return shape;
}

Array ResampledImages(const Array& images, const Index& size, const TapsOfAxis& taps_of) {
  const Shape shape = ResizedShape(images, size);
  return ApplyTaps(images, taps_of(0, images.shape[1], shape[1]),
                   taps_of(1, images.shape[2], shape[2]), pb::DT_FLOAT, pb::DT_FLOAT);
}

Array ResamplingGradient(const Array& gradient, pb::DataType dtype, const Shape& shape,
                         const TapsOfAxis& taps_of) {
  Require(shape.size() == 4, "the images must have rank 4");
  if (ResizedShape(gradient, Part(shape, 1, 3)) != shape) {
    throw UnspecifiedCall("the gradient is that of other images");
  }
  return ApplyTaps(gradient, TransposedTaps(taps_of(0, shape[1], gradient.shape[1]), shape[1]),
                   TransposedTaps(taps_of(1, shape[2], gradient.shape[2]), shape[2]), dtype,
                   GradientSumDtype(gradient, dtype));
}

pb::DataType GradientSumDtype(const Array& gradient, pb::DataType dtype) {
  return dtype == pb::DT_DOUBLE ? gradient.dtype : dtype;
}

}  // namespace opcompat::judge
