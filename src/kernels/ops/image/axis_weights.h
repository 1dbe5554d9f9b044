#pragma once

#include <vector>

#include "kernels/core/arrays.h"
#include "kernels/core/context.h"

// What the kernels that resample images share.
namespace opcompat::kernels {

// A sparse matrix that makes `to_size` pixels of `from_size`, along one axis.
struct AxisWeights {
  struct Entry {
    Int to, from;
    Wide weight;
  };

  // A pixel beyond an end of the source is the one at that end. A weight of zero is left out, so
  // that it cannot turn an infinite pixel into NaN.
  void Add(Int to, Int from, Wide weight);
  // The two pixels around `position`, where whole numbers are the centres of pixels.
  void AddLinear(Int to, Wide position);
  // Pixels from `first` on, with weights that are scaled to add up to 1.
  void AddNormalized(Int to, Int first, const Array<Wide>& weights);
  // The weights of the gradient.
  AxisWeights Transpose() const;

  Int from_size, to_size;
  std::vector<Entry> entries{};
};

// `pixels` holds any number of images, each of shape [rows.from_size, columns.from_size, depth].
Array<Wide> ResamplePixels(const Array<Wide>& pixels, const AxisWeights& rows,
                           const AxisWeights& columns, Int depth);

// Keys' cubic convolution kernel, whose slope at a distance of 1 is `slope`.
Wide CubicConvolution(Wide distance, Wide slope);

// The shape of an input that is a batch of images. Only the batch may be empty.
Shape ImagesShape(const ShapeContext& context, int input);
// The positive height and width that an input holds.
Shape HeightAndWidth(const ShapeContext& context, int input);

// For an op whose inputs start with the images and their new size.
Shapes ShapeOfResizedImages(const ShapeContext& context);
// For an op whose inputs start with the gradient of resized images and the original ones.
Shapes ShapeOfOriginalImages(const ShapeContext& context);

}  // namespace opcompat::kernels
