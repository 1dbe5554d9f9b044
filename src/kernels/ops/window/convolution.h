#pragma once

#include "kernels/ops/window/window.h"

// A convolution and its two gradients, as matrix products of the patches under the window. Images
// have the channels last. A filter is [spatial sizes..., channels in, channels out], and images
// that are deeper than the filter are convolved in groups of channels.
namespace opcompat::kernels {

// The shapes may hold unknown sizes.
Shape ConvolvedShape(const WindowLayout& layout, const Shape& images, const Shape& filter);

// The result has `dtype`, whatever those of the operands.
Tensor Convolve(const WindowLayout& layout, const Tensor& images, const Tensor& filter,
                pb::DataType dtype);

Tensor ConvolutionImagesGradient(const WindowLayout& layout, const Shape& images,
                                 const Tensor& filter, const Tensor& gradient);

Tensor ConvolutionFilterGradient(const WindowLayout& layout, const Tensor& images,
                                 const Shape& filter, const Tensor& gradient);

}  // namespace opcompat::kernels
