#include "kernels/ops/window/convolution.h"

#include "kernels/core/algorithms/matrix_product.h"
#include "kernels/core/arrays.h"
#include "kernels/core/take.h"

namespace opcompat::kernels {
namespace {

Shape FilterTaps(const Shape& filter) { return Head(filter, RankOf(filter) - 2); }

Int GroupCount(const Shape& images, const Shape& filter) {
  const Int filter_depth = filter[filter.size() - 2];
  if (filter_depth == 0 || images.back() == 0) {
    throw InvalidInput("the depths of the input and of the filter must be positive");
  }
  const Int groups = DivideSize(images.back(), filter_depth, "the input's depth");
  DivideSize(filter.back(), groups, "the output's depth");
  return groups;
}

// Lays out the operands of a convolution as one matrix for each group of channels.
struct GroupMatrices {
  GroupMatrices(const WindowLayout& layout, const Shape& images, const Shape& filter)
      : taps(PlanSpatialWindow(layout, images, FilterTaps(filter))),
        groups(GroupCount(images, filter)),
        places(taps.rows / images.back()),
        inputs(images.back() / groups),
        outputs(filter.back() / groups) {}

  // [groups, places, inputs * taps]
  Tensor Patches(const Tensor& images) const {
    return Transposed(Reshaped(taps.Read(images), {places, groups, inputs * taps.columns}),
                      {1, 0, 2});
  }
  // [groups, inputs * taps, outputs]
  Tensor Weights(const Tensor& filter) const {
    return Reshaped(
        Transposed(Reshaped(filter, {taps.columns, inputs, groups, outputs}), {2, 1, 0, 3}),
        {groups, inputs * taps.columns, outputs});
  }
  // [groups, places, outputs]
  Tensor Results(const Tensor& results) const {
    return Transposed(Reshaped(results, {places, groups, outputs}), {1, 0, 2});
  }

  WindowTaps taps;
  Int groups, places;
  // The channels of one group.
  Int inputs, outputs;
};

}  // namespace

Shape ConvolvedShape(const WindowLayout& layout, const Shape& images, const Shape& filter) {
  GroupCount(images, filter);
  Shape shape = OutputSizes(PlanSpatialWindow(layout, images, FilterTaps(filter)));
  shape.back() = filter.back();
  return shape;
}

Tensor Convolve(const WindowLayout& layout, const Tensor& images, const Tensor& filter,
                pb::DataType dtype) {
  const Shape shape = ConvolvedShape(layout, images.shape, filter.shape);
  if (NumElements(shape) == 0) return Tensor::Zeros(dtype, shape);
  const GroupMatrices matrices(layout, images.shape, filter.shape);
  const Tensor results = MatrixProducts(matrices.Patches(images), matrices.Weights(filter), dtype);
  return Reshaped(Transposed(results, {1, 0, 2}), shape);
}

Tensor ConvolutionImagesGradient(const WindowLayout& layout, const Shape& images,
                                 const Tensor& filter, const Tensor& gradient) {
  if (gradient.size() == 0) return Tensor::Zeros(gradient.dtype, images);
  const GroupMatrices matrices(layout, images, filter.shape);
  // Patches overlap, so floats are rounded only once those are added up.
  const pb::DataType wide = SignificantBits(gradient.dtype) > 0 ? pb::DT_DOUBLE : gradient.dtype;
  const Tensor patches = MatrixProducts(matrices.Results(gradient),
                                        Transposed(matrices.Weights(filter), {0, 2, 1}), wide);
  return SumsAtOffsets(Transposed(patches, {1, 0, 2}), matrices.taps.offsets, gradient.dtype,
                       images);
}

Tensor ConvolutionFilterGradient(const WindowLayout& layout, const Tensor& images,
                                 const Shape& filter, const Tensor& gradient) {
  if (gradient.size() == 0) return Tensor::Zeros(gradient.dtype, filter);
  const GroupMatrices matrices(layout, images.shape, filter);
  const Tensor weights = MatrixProducts(Transposed(matrices.Patches(images), {0, 2, 1}),
                                        matrices.Results(gradient), gradient.dtype);
  const Shape split{matrices.groups, matrices.inputs, matrices.taps.columns, matrices.outputs};
  return Reshaped(Transposed(Reshaped(weights, split), {2, 1, 0, 3}), filter);
}

}  // namespace opcompat::kernels
