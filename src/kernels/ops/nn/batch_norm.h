#pragma once

#include "kernels/judge/inexact.h"
#include "kernels/op_family.h"

// What batch normalization and its gradient have in common.
namespace opcompat::kernels {

// Sees images in the layout that the attr data_format names as one row for each channel.
class ChannelRows {
 public:
  explicit ChannelRows(const OpNode& node);

  int rank() const { return rank_; }
  int axis() const { return axis_; }

  std::vector<Array<Wide>> Split(const Tensor& images) const;
  Tensor Join(const std::vector<Array<Wide>>& rows, pb::DataType dtype, const Shape& shape) const;

 private:
  int rank_, axis_;
};

// The number of channels, which is also the length of each of the inputs `vectors`.
Int MergeChannels(const ShapeContext& context, Int channels, std::initializer_list<int> vectors);

}  // namespace opcompat::kernels

namespace opcompat::judge {

// The offsets of each channel's elements in `images`.
std::vector<Index> OffsetsByChannel(const OpNode& node, const Array& images);

// Half and bfloat16 images are normalized in float.
pb::DataType NormalizingDtype(pb::DataType dtype);

// One channel of a batch.
class ChannelBatch {
 public:
  ChannelBatch(Computation& computation, const Inexacts& images, const Index& offsets);

  // Takes the moments from the batch, as in training, or else from the population.
  void UseOwnMoments();
  void UseMoments(Real mean, Real variance);

  const Inexact& mean() const { return mean_; }
  // Without Bessel's correction.
  const Inexact& variance() const { return variance_; }
  Inexacts Normalized(const Inexact& scale, const Inexact& offset, Real epsilon) const;

 private:
  void Center();

  Computation& computation_;
  Inexacts values_;
  Inexact mean_, variance_;
};

}  // namespace opcompat::judge

namespace opcompat::inputs {

struct NormalizedBatch {
  Tensor images;
  const char* format = "NHWC";
  float epsilon = 1e-4F;

  std::int64_t channels() const { return format[1] == 'C' ? images.shape[1] : images.shape.back(); }
  Attrs AsAttrs(bool is_training) const;
};

// Batches in each layout that the op allows. Those for training include some whose moments are hard
// to compute.
std::vector<NormalizedBatch> BatchesToNormalize(CaseSet& cases, bool is_training);

// One channel of `count` values, which are `term` and three times that in turn.
NormalizedBatch LongBatch(pb::DataType dtype, std::int64_t count, judge::Real term);

}  // namespace opcompat::inputs
