#include "kernels/ops/image/axis_weights.h"

#include <algorithm>
#include <cmath>

#include "kernels/core/algorithms/image_layout.h"

namespace opcompat::kernels {
namespace {

// `values` is a series of matrices that have a row of `width` values for each pixel.
Array<Wide> ResampleRows(const Array<Wide>& values, const AxisWeights& weights, Int width) {
  const Int count = values.size() / (weights.from_size * width);
  Array<Wide> sums = Array<Wide>::Zero(NumElements({count, weights.to_size, width}));
  for (Int i = 0; i < count; ++i) {
    for (const AxisWeights::Entry& entry : weights.entries) {
      sums.segment((i * weights.to_size + entry.to) * width, width) +=
          entry.weight * values.segment((i * weights.from_size + entry.from) * width, width);
    }
  }
  return sums;
}

}  // namespace

void AxisWeights::Add(Int to, Int from, Wide weight) {
  if (weight != 0) entries.push_back({to, std::clamp<Int>(from, 0, from_size - 1), weight});
}

void AxisWeights::AddLinear(Int to, Wide position) {
  const Wide before = std::floor(position);
  Add(to, static_cast<Int>(before), 1 - (position - before));
  Add(to, static_cast<Int>(before) + 1, position - before);
}

void AxisWeights::AddNormalized(Int to, Int first, const Array<Wide>& weights) {
  const Wide total = weights.sum();
  for (Int i = 0; i < weights.size(); ++i) Add(to, first + i, weights[i] / total);
}

AxisWeights AxisWeights::Transpose() const {
  AxisWeights transposed{to_size, from_size, entries};
  for (Entry& entry : transposed.entries) std::swap(entry.to, entry.from);
  return transposed;
}

Array<Wide> ResamplePixels(const Array<Wide>& pixels, const AxisWeights& rows,
                           const AxisWeights& columns, Int depth) {
  return ResampleRows(ResampleRows(pixels, columns, depth), rows, columns.to_size * depth);
}

Wide CubicConvolution(Wide distance, Wide slope) {
  const Wide x = std::abs(distance);
  if (x < 1) return ((slope + 2) * x - (slope + 3)) * x * x + 1;
  return x < 2 ? slope * (((x - 5) * x + 8) * x - 4) : 0;
}

Shape ImagesShape(const ShapeContext& context, int input) {
  Shape shape = context.WithRank(input, 4);
  if (std::find(shape.begin() + kHeight, shape.end(), 0) != shape.end()) {
    throw InvalidInput("the height, width and depth of {} must be positive", context.Name(input));
  }
  return shape;
}

Shape HeightAndWidth(const ShapeContext& context, int input) {
  Shape size = context.ShapeConstant(input).value_or(Shape(2, kUnknownSize));
  if (size.size() != 2 || size[0] == 0 || size[1] == 0) {
    throw InvalidInput("{} must hold a positive height and width", context.Name(input));
  }
  return size;
}

Shapes ShapeOfResizedImages(const ShapeContext& context) {
  const Shape images = ImagesShape(context, 0);
  const Shape size = HeightAndWidth(context, 1);
  return {Shape{images[kBatch], size[0], size[1], images[kDepth]}};
}

Shapes ShapeOfOriginalImages(const ShapeContext& context) {
  const Shape gradient = ImagesShape(context, 0);
  Shape images = ImagesShape(context, 1);
  images[kBatch] = MergeSizes(images[kBatch], gradient[kBatch], "the batch sizes");
  images[kDepth] = MergeSizes(images[kDepth], gradient[kDepth], "the depths");
  return {images};
}

}  // namespace opcompat::kernels
