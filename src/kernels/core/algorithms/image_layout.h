#pragma once

#include <string_view>

#include "kernels/core/context.h"

namespace opcompat::kernels {

// The axes of an NHWC image, the one layout that kernels work in.
enum ImageAxis { kBatch, kHeight, kWidth, kDepth };

// Converts between NHWC and the layout that the attr data_format names.
class ImageLayout {
 public:
  explicit ImageLayout(const OpNode& node);

  // 5 for NCHW_VECT_C, which keeps four channels in a last axis.
  int rank() const { return is_vectored_ ? 5 : 4; }

  Shape ToNhwc(const Shape& shape) const;
  Shape FromNhwc(const Shape& shape) const;
  Tensor ToNhwc(const Tensor& image) const;
  Tensor FromNhwc(const Tensor& image) const;

  // A list attr with `group` values for each of four axes, in NHWC order.
  Indices PerAxisAttr(std::string_view name, int group = 1) const;

 private:
  const OpNode* node_;
  bool is_channels_first_ = false;
  bool is_vectored_ = false;
};

}  // namespace opcompat::kernels
