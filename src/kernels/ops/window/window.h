#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/image_layout.h"

// The geometry of a window that slides over an image, for convolutions and pooling.
namespace opcompat::kernels {

struct WindowAxis {
  std::int64_t input = 0;
  std::int64_t taps = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t padding_before = 0;
  std::int64_t padding_after = 0;
  std::int64_t output = 0;

  // For each output position and each tap, the input position that it reads, or kPadding.
  Indices InputsRead() const;
  // For each input position and each tap, the output position that reads it, or kPadding.
  Indices OutputsReading() const;
};

using Window = std::array<WindowAxis, 4>;

// From the attrs strides, dilations, padding and explicit_paddings. `input` and `taps` are in NHWC
// order, and may hold unknown sizes.
Window PlanWindow(const OpNode& node, const Shape& input, const Shape& taps);

Shape OutputSizes(const Window& window);

}  // namespace opcompat::kernels
