#include "kernels/core/algorithms/image_layout.h"

#include <algorithm>
#include <string>

#include "kernels/core/take.h"

namespace opcompat::kernels {
namespace {

constexpr std::int64_t kChannelsInVector = 4;

}  // namespace

ImageLayout::ImageLayout(const OpNode& node) : node_(&node) {
  const std::string format = Choice(node, "data_format", {"NHWC", "NCHW", "NCHW_VECT_C"});
  is_channels_first_ = format != "NHWC";
  is_vectored_ = format == "NCHW_VECT_C";
}

Shape ImageLayout::ToNhwc(const Shape& shape) const {
  if (!is_channels_first_) return shape;
  Shape nhwc = Permuted(shape, {0, 2, 3, 1});
  if (is_vectored_) {
    MergeSizes(shape[4], kChannelsInVector, "the last size and the vector length of NCHW_VECT_C");
    nhwc[kDepth] = MultiplySizes(nhwc[kDepth], kChannelsInVector);
  }
  return nhwc;
}

Shape ImageLayout::FromNhwc(const Shape& shape) const {
  if (!is_channels_first_) return shape;
  Shape own = Permuted(shape, {0, 3, 1, 2});
  if (is_vectored_) {
    own[1] = DivideSize(own[1], kChannelsInVector, "the depth of the output");
    own.push_back(kChannelsInVector);
  }
  return own;
}

Tensor ImageLayout::ToNhwc(const Tensor& image) const {
  if (!is_channels_first_) return image;
  if (!is_vectored_) return Transposed(image, {0, 2, 3, 1});
  return Reshaped(Transposed(image, {0, 2, 3, 1, 4}), ToNhwc(image.shape));
}

Tensor ImageLayout::FromNhwc(const Tensor& image) const {
  if (!is_channels_first_) return image;
  if (!is_vectored_) return Transposed(image, {0, 3, 1, 2});
  const Shape vectors = Permuted(FromNhwc(image.shape), {0, 2, 3, 1, 4});
  return Transposed(Reshaped(image, vectors), {0, 3, 1, 2, 4});
}

Indices ImageLayout::PerAxisAttr(std::string_view name, int group) const {
  Indices values = node_->Ints(name);
  if (std::ssize(values) != std::int64_t{4} * group) {
    throw InvalidInput("attr '{}' must have {} values, not {}", name, 4 * group, values.size());
  }
  const auto channels = values.begin() + group;
  if (is_channels_first_) std::rotate(channels, channels + group, values.end());
  return values;
}

}  // namespace opcompat::kernels
