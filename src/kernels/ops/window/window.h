#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/core/algorithms/image_layout.h"

// The geometry of a window that slides over images with any number of spatial axes. Kernels work
// with the channels last: the batch, the spatial axes, then the depth.
namespace opcompat::kernels {

// Converts between that order and the layout that the attr data_format names.
class WindowLayout {
 public:
  WindowLayout(const OpNode& node, int spatial_axes);
  // For images of this shape, which the op's shape function has accepted.
  WindowLayout(const OpNode& node, const Shape& images);

  const OpNode& node() const { return *node_; }
  // Of images in the op's own layout.
  int rank() const { return vectored_ ? vectored_->rank() : axes_; }

  Shape ToChannelsLast(const Shape& shape) const;
  Shape FromChannelsLast(const Shape& shape) const;
  Tensor ToChannelsLast(const Tensor& images) const;
  Tensor FromChannelsLast(const Tensor& images) const;

  // The shape of an input that holds images, with the channels last.
  Shape ImagesAt(const ShapeContext& context, int input) const;
  // The same for an input that holds the sizes of images.
  Shape SizesAt(const ShapeContext& context, int input) const;

  // Puts a list with `group` values for each axis in channels-last order.
  Indices PerAxis(Indices values, std::string_view name, int group = 1) const;
  Indices PerAxisAttr(std::string_view name, int group = 1) const;

 private:
  const OpNode* node_;
  int axes_;
  bool is_channels_first_ = false;
  // Set for NCHW_VECT_C.
  std::optional<ImageLayout> vectored_;
};

struct WindowAxis {
  std::int64_t input = 0;
  std::int64_t taps = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t padding_before = 0;
  std::int64_t padding_after = 0;
  std::int64_t output = 0;
};

// One entry for each axis of the images, including the batch and the depth.
using Window = std::vector<WindowAxis>;

// Reads the attrs padding, explicit_paddings, and dilations or rates. The arguments have the
// channels last. `images` and `taps` may hold unknown sizes.
Window PlanWindow(const WindowLayout& layout, const Shape& images, const Shape& taps,
                  const Indices& strides);

// For a window that stays within one channel, and whose strides are an attr.
Window PlanSpatialWindow(const WindowLayout& layout, const Shape& images,
                         const Shape& spatial_taps);

Shape OutputSizes(const Window& window);

// Throws InvalidInput unless `gradient` can be the gradient of `result`. Gives their shape.
Shape MergeWithGradient(const Shape& result, const Shape& gradient);

// A matrix with a row for each place of the window and a column for each tap.
struct WindowTaps {
  explicit WindowTaps(const Window& window);

  // What the taps read. Padding is zero.
  Tensor Read(const Tensor& images) const;
  // For each row of `values`, a matrix of this shape, the offset in `values` of the largest that is
  // not padding. NaN is the largest. A row of nothing but padding gives kPadding.
  Indices Largest(const Tensor& values) const;
  // The offsets in the images that the taps at `chosen` read.
  Indices OffsetsOf(Indices chosen) const;

  std::int64_t rows = 1, columns = 1;
  // The offset in the images that each tap reads, or kPadding.
  Indices offsets{0};
};

// A tensor in which each of `terms` is added to the element at its target, unless that is kPadding.
// The terms have `dtype`, or are doubles.
Tensor SumsAtOffsets(const Tensor& terms, const Indices& targets, pb::DataType dtype, Shape shape);

}  // namespace opcompat::kernels
