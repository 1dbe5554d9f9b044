#include "kernels/ops/nn/batch_norm.h"

#include "kernels/core/algorithms/rows.h"

namespace opcompat::kernels {

ChannelRows::ChannelRows(const OpNode& node) {
  const std::string format = Choice(node, "data_format", {"NHWC", "NCHW", "NDHWC", "NCDHW"});
  rank_ = static_cast<int>(format.size());
  axis_ = static_cast<int>(format.find('C'));
}

std::vector<Array<Wide>> ChannelRows::Split(const Tensor& images) const {
  std::vector<bool> reduced(rank_, true);
  reduced[axis_] = false;
  const Tensor matrix = RowsToReduce(images, reduced);
  const Array<Wide> values = Load<Wide>(matrix);
  const Int count = matrix.shape[1];
  std::vector<Array<Wide>> rows(matrix.shape[0]);
  for (Int row = 0; count > 0 && row < matrix.shape[0]; ++row)
    rows[row] = values.segment(row * count, count);
  return rows;
}

Tensor ChannelRows::Join(const std::vector<Array<Wide>>& rows, pb::DataType dtype,
                         const Shape& shape) const {
  Array<Wide> values(NumElements(shape));
  Wide* next = values.data();
  for (const Array<Wide>& row : rows) next = std::copy_n(row.data(), row.size(), next);
  const Shape channels_first = Chain({shape[axis_]}, WithoutAxis(shape, axis_));
  return Transposed(Store(values, dtype, channels_first),
                    WithAxis(Sequence(rank_ - 1, 1), axis_, 0));
}

Int MergeChannels(const ShapeContext& context, Int channels, std::initializer_list<int> vectors) {
  for (const int input : vectors) {
    channels = MergeSizes(channels, context.WithRank(input, 1)[0],
                          "the number of channels and the length of " + context.Name(input));
  }
  return channels;
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

std::vector<Index> OffsetsByChannel(const OpNode& node, const Array& images) {
  const std::string format = node.String("data_format", "NHWC");
  Require(images.rank() == 4 || images.rank() == 5, "the images must have rank 4 or 5");
  if (images.rank() != std::ssize(format)) throw UnspecifiedCall("the layout has another rank");
  const std::int64_t axis = format.starts_with("NC") ? 1 : images.rank() - 1;
  std::vector<Index> offsets(images.shape[axis]);
  std::int64_t offset = 0;
  ForEachIndex(images.shape, [&](const Index& index) { offsets[index[axis]].push_back(offset++); });
  return offsets;
}

pb::DataType NormalizingDtype(pb::DataType dtype) {
  return dtype == pb::DT_DOUBLE ? dtype : pb::DT_FLOAT;
}

ChannelBatch::ChannelBatch(Computation& computation, const Inexacts& images, const Index& offsets)
    : computation_(computation) {
  values_.reserve(offsets.size());
  for (const std::int64_t offset : offsets) values_.push_back(images[offset]);
}

void ChannelBatch::UseOwnMoments() {
  const auto count = static_cast<Real>(values_.size());
  mean_ = computation_.Sum(values_) / count;
  Center();
  Inexacts squares;
  squares.reserve(values_.size());
  for (const Inexact& deviation : values_) squares.push_back(deviation * deviation);
  variance_ = computation_.Sum(squares) / count;
}

void ChannelBatch::UseMoments(Real mean, Real variance) {
  mean_ = {mean, 0, &computation_};
  variance_ = {variance, 0, &computation_};
  Center();
}

void ChannelBatch::Center() {
  // A kernel may fold the mean into the offset, and then rounds at the size of the mean.
  const Inexact mean = mean_ * 1;
  for (Inexact& value : values_) value = value - mean;
}

Inexacts ChannelBatch::Normalized(const Inexact& scale, const Inexact& offset, Real epsilon) const {
  const Inexact factor = scale * (variance_ + epsilon).Power(-0.5L);
  Inexacts normalized;
  normalized.reserve(values_.size());
  for (const Inexact& deviation : values_) normalized.push_back(deviation * factor + offset);
  return normalized;
}

}  // namespace opcompat::judge

namespace opcompat::inputs {

Attrs NormalizedBatch::AsAttrs(bool is_training) const {
  return {{"data_format", format}, {"epsilon", epsilon}, {"is_training", is_training}};
}

std::vector<NormalizedBatch> BatchesToNormalize(CaseSet& cases, bool is_training) {
  const pb::DataType dtype = cases.dtype();
  const judge::FloatFormat& format = *judge::FloatFormatOf(dtype);
  const auto around = [&](const Shape& shape, judge::Real mean, judge::Real spread) {
    std::vector<judge::Number> values(NumElements(shape));
    for (judge::Number& value : values) value = mean + spread * cases.random().Between(-1, 1);
    return TensorWith(dtype, shape, values).value();
  };
  std::vector<NormalizedBatch> batches{{around({2, 2, 3, 3}, 1, 4)},
                                       {around({2, 1, 2, 19}, 0, 4), "NHWC", 0.5F},
                                       {around({2, 3, 2, 5}, 1, 4), "NCHW"}};
  for (const char* layout : {"NDHWC", "NCDHW"}) {
    if (cases.Allows({"data_format", layout}))
      batches.push_back({around({2, 3, 2, 1, 4}, 1, 4), layout});
  }
  for (const Shape& shape : {Shape{1, 1, 1, 3}, Shape{0, 2, 2, 3}})
    batches.push_back({around(shape, 0, 4)});
  for (const judge::Real outlier : {judge::kInfinity, judge::kNan})
    batches.push_back({TensorWith(dtype, {2, 1, 1, 2}, {1, 2, outlier, 3}).value()});
  if (!is_training) return batches;

  const Shape shape{2, 2, 2, 2};
  // The variance is 0, and then far below the usual epsilon.
  batches.push_back({around(shape, 3, 0)});
  batches.push_back({around(shape, 0, 1e-4L), "NHWC", 1e-9F});
  // The mean of the squares minus the square of the mean would lose its digits to cancellation.
  batches.push_back({around(shape, 1 / std::sqrt(format.epsilon()), 1)});
  // The sum of the squares overflows, and then the sum itself.
  batches.push_back({around({kShort, 1, 1, 1}, 0, std::sqrt(format.max()))});
  batches.push_back({around(shape, format.max() / 2, 0)});
  return batches;
}

NormalizedBatch LongBatch(pb::DataType dtype, std::int64_t count, judge::Real term) {
  std::vector<judge::Number> values(count, term);
  for (std::int64_t index = 1; index < count; index += 2) values[index] *= 3;
  return {TensorWith(dtype, {count, 1, 1, 1}, values).value()};
}

}  // namespace opcompat::inputs
